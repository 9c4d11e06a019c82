package replay

import (
	"sync"

	"provenance/internal/session/activity"
)

// Replayer remembers what it has worked out of each edit's text, since a week of commits
// asks about the same edits. Its zero value is ready, and it is safe for concurrent use.
type Replayer struct{ texts sync.Map }

// editText is an edit's text in the forms in which it is compared.
type editText struct {
	oldKeys, newKeys []string
	// oldStripped and newStripped have no spaces.
	oldStripped, newStripped string
	// dropped has the keys of the lines that it took out of its file altogether, and fewer those of which it left fewer.
	dropped map[string]bool
	fewer   []string
}

func (p *Replayer) textOf(edit *activity.Edit) *editText {
	if known, isKnown := p.texts.Load(edit); isKnown {
		return known.(*editText)
	}

	text := &editText{
		oldKeys: keysOf(edit.Old), newKeys: keysOf(edit.New),
		oldStripped: withoutSpace(edit.Old), newStripped: withoutSpace(edit.New),
	}
	if edit.Form == activity.Literal && edit.Old != "" {
		text.dropped = map[string]bool{}
		kept := countsOf(text.newKeys)
		for key, count := range countsOf(text.oldKeys) {
			if count > kept[key] {
				text.fewer = append(text.fewer, key)
			}
			if kept[key] == 0 {
				text.dropped[key] = true
			}
		}
	}

	p.texts.Store(edit, text)
	return text
}

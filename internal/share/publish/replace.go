package publish

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/snapshot"
)

// Warning tells the user what to do about the leaks of a tree. It is nil if there are none.
func (o *Outcome) Warning() error {
	if len(o.Leaks) == 0 {
		return nil
	}

	leak := o.Leaks[0]
	state := "the snapshot has been replaced, but the host or a reader may have kept the old one"
	if o.Err != nil {
		state = "the snapshot could not be replaced, so run 'provenance share forget " + o.Root.ID + "'"
	}
	err := fmt.Errorf("a later step shows that text published from session %s is a secret; %s", leak.SessionID, state)
	return hint.Wrap(err, "rotate the secret, which 'provenance transcript %s --from %d --to %[2]d' shows",
		leak.SessionID, leak.Seq)
}

// withoutHistory returns a commit with no parent that has the files of m, as commit has them.
func (p *publication) withoutHistory(ctx context.Context, commit string, m *snapshot.Manifest) (string, error) {
	var names []string
	for _, name := range append(slices.Sorted(maps.Keys(m.FileSizes())), snapshot.ManifestName) {
		names = append(names, commit+":"+name)
	}

	draft := p.cache.Draft("", snapshot.SnapshotSubject)
	defer draft.Discard()
	for file, err := range p.cache.Objects(ctx, names) {
		if err == nil {
			err = draft.Add(ctx, file.Name[len(commit+":"):], file.Data)
		}
		if err != nil {
			return "", err
		}
	}
	return draft.Finish(ctx)
}

// replaceAliases moves the other refs of a replaced snapshot, which would keep the old one within reach.
func (p *publication) replaceAliases(ctx context.Context, d *draft) error {
	tips, err := p.Fetch(ctx, p.cache, slices.Collect(maps.Keys(d.aliases)))
	if err != nil {
		return err
	}

	var updates []git.Update
	for alias, t := range tips {
		if t.Manifest == nil || !t.Manifest.Forgotten {
			updates = append(updates, git.Update{Ref: p.Prefix + alias, Old: t.Commit, New: d.New})
		}
	}
	refused, err := p.Push(ctx, p.cache, updates)
	return cmp.Or(err, snapshot.FirstRefusal(refused))
}

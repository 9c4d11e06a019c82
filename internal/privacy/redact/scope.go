package redact

import (
	"strings"

	"provenance/internal/parse/shell"
	"provenance/internal/privacy/touch"
	"provenance/transcript"
)

// Scope tells a repository's pushed work from the rest of what a session saw. The rest is no secret to
// the session's own user, so only a snapshot loses it.
type Scope struct {
	// Locate places a path of a [touch.Touch]. It must be safe for concurrent use.
	Locate   func(path string) Location
	Unpushed Unpushed
}

// Location says where a path leads.
type Location struct {
	IsOutside bool
	// Name is the path from the top of the repository, if that is known.
	Name string

	// These are for a path outside. IsData is true if it is there now, and is no program or directory.
	InOtherRepository, IsData, IsTemporary bool
}

// Within returns a redactor that also withholds what is out of scope. It must then learn the tree.
func (r *Redactor) Within(scope Scope) *Redactor {
	within := *r
	within.scope = &scope
	return &within
}

// fileOf returns the path of the file that an edit changes.
func fileOf(event transcript.Event, edit transcript.Edit) string {
	return shell.Resolve(event.Directory, edit.Path)
}

// lineSet finds lines of code wherever they are repeated, also behind a diff's sign or a search's label.
type lineSet struct{ valueSet }

// add passes over a line so short that other text may have it by chance.
func (s lineSet) add(line string, shortest int) {
	if line = strings.TrimSpace(line); len(line) >= shortest && len(wordsOf(line)) > 0 {
		s.valueSet.add(line)
	}
}

// without replaces each line of text that repeats one of the set, unless spares has it.
func (s lineSet) without(text string, why reason, spares map[string]bool) string {
	if len(s.all) == 0 {
		return text
	}

	return withoutLines(text, why, func(line string) bool {
		line = withoutEscapes(line)
		if len(s.find(line)) == 0 {
			return false
		}
		content := strings.TrimSpace(withoutGutter(line))
		return !spares[content] && !spares[strings.TrimSpace(strings.TrimLeft(content, "+-"))]
	})
}

// withoutLines replaces the lines that goes chooses. Those in a row share one mark.
func withoutLines(text string, why reason, goes func(line string) bool) string {
	var kept strings.Builder
	followsMark := false
	for line := range strings.Lines(text) {
		isGone := !strings.HasPrefix(line, markPrefix) && goes(line)
		switch {
		case !isGone:
			kept.WriteString(line)
		case !followsMark:
			kept.WriteString(string(why) + line[len(strings.TrimRight(line, "\r\n")):])
		}
		followsMark = isGone
	}
	return kept.String()
}

// withoutSpelled takes texts that a command passes on to a file out of its event.
func withoutSpelled(event transcript.Event, touches []touch.Touch, texts []string, why reason) transcript.Event {
	var spelled []secretText
	for _, text := range texts {
		if strings.TrimSpace(text) != "" {
			spelled = append(spelled, secretText{text, why})
			event.Input = ""
		}
	}
	event.Command = withoutTexts(event.Command, spelled, touches)
	return event
}

package redact

import (
	"slices"
	"strings"

	"provenance/internal/privacy/touch"
	"provenance/transcript"
)

// This file withholds the code of commits that are only on a local branch.

const unpushedCode reason = markPrefix + "unpushed-commit]"

// Unpushed is what such commits added. Its zero value is for none.
type Unpushed struct {
	// lastChange has, by the name of each file, when the last of them changed it, in Unix milliseconds.
	lastChange map[string]int64
	added      lineSet
	// pushed has the lines that the remote has too, without the space around them.
	pushed map[string]bool
}

// Change is the lines that a commit added to a file, at a time in Unix milliseconds.
type Change struct {
	File  string
	Time  int64
	Lines []string
}

// NewUnpushed returns what changes add to the texts that were pushed.
func NewUnpushed(changes []Change, pushed []string) Unpushed {
	const shortestQuote = 10

	u := Unpushed{lastChange: map[string]int64{}, added: lineSet{newValueSet()}, pushed: map[string]bool{"": true}}
	for _, text := range pushed {
		for line := range strings.Lines(text) {
			u.pushed[strings.TrimSpace(line)] = true
		}
	}

	for _, change := range changes {
		for _, line := range change.Lines {
			if u.lacks(line) {
				u.lastChange[change.File] = max(u.lastChange[change.File], change.Time)
				u.added.add(line, shortestQuote)
			}
		}
	}
	return u
}

// lacks reports whether a line is new to the remote.
func (u Unpushed) lacks(line string) bool { return !u.pushed[strings.TrimSpace(line)] }

// ShowsUnpushed reports whether an event loses something that it will keep once a commit has been pushed.
func (r *Redactor) ShowsUnpushed(event transcript.Event) bool {
	if r.scope == nil || len(r.scope.Unpushed.lastChange) == 0 {
		return false
	}
	shown := r.withoutUnpushed(event, touch.Of(event))
	return !slices.Equal(textsOf(shown), textsOf(event)) || shown.Input != event.Input
}

func (r *Redactor) withoutUnpushed(event transcript.Event, touches []touch.Touch) transcript.Event {
	u := r.scope.Unpushed
	if len(u.lastChange) == 0 {
		return event
	}

	// What went into such a file before its commit may be a draft of it, which no commit shows.
	isDrafted := func(file string) bool {
		last, isChanged := u.lastChange[r.scope.Locate(file).Name]
		return isChanged && event.Time <= last
	}
	withoutQuotes := func(text string) string { return u.added.without(text, unpushedCode, u.pushed) }

	event.Edits = slices.Clone(event.Edits)
	for i := range event.Edits {
		edit := &event.Edits[i]
		for _, text := range []*string{&edit.Old, &edit.New} {
			kept := withoutQuotes(*text)
			if edit.Path != "" && isDrafted(fileOf(event, *edit)) {
				kept = withoutLines(*text, unpushedCode, u.lacks)
			}
			edit.Cut = edit.Cut || kept != *text
			*text = kept
		}
	}

	var spelled []string
	for _, t := range touches {
		for _, text := range t.Texts {
			if slices.ContainsFunc(t.Writes, isDrafted) && slices.ContainsFunc(strings.Split(text, "\n"), u.lacks) {
				spelled = append(spelled, text)
			}
		}
	}
	event = withoutSpelled(event, touches, spelled, unpushedCode)

	// A tool shows the lines around its edit, and a command's output is mostly other text.
	showsDraft := event.Command == "" && slices.ContainsFunc(touches, func(t touch.Touch) bool {
		return slices.ContainsFunc(t.Reads, isDrafted) || (len(spelled) > 0 && slices.ContainsFunc(t.Writes, isDrafted))
	})
	if showsDraft {
		event.Output = withoutLines(event.Output, unpushedCode, func(line string) bool { return u.lacks(withoutGutter(line)) })
	}

	event.Text = withoutQuotes(event.Text)
	event.Output = withoutQuotes(event.Output)
	if command := withoutQuotes(event.Command); command != event.Command {
		event.Command = command + commitsIn(touches)
	}
	if withoutQuotes(event.Input) != event.Input {
		event.Input = ""
	}
	return event
}

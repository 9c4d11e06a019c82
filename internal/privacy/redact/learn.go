package redact

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"provenance/internal/base/parallel"
	"provenance/internal/privacy/touch"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Transcripts is where a tree's events are read from, such as a [sessionstore.Store].
type Transcripts interface {
	Events(ctx context.Context, sessionID string) iter.Seq2[transcript.Event, error]
}

// learned is what only a whole tree shows. It does not change once Learn has returned.
type learned struct {
	values valueSet
	// copies are the files to which withheld text went.
	copies map[string]bool
	// copiedNames are the names of excluded files that were copied, perhaps into a directory.
	copiedNames map[string]bool
	// calls has, by CallID, the calls of which all output is withheld.
	calls map[string]reason
	// steps has the events of which anything is withheld, as they are in the transcript.
	steps   map[step]transcript.Event
	foreign foreign
	// lastLesson is when the last step ended that showed a value to be secret.
	lastLesson int64
}

type step struct {
	sessionID string
	seq       int64
}

// Learn returns a redactor that also knows the sessions of a tree: which files hold copies of
// excluded ones, which events repeat a withheld call, and which secret-like values stood in
// withheld text or beside their names. It learns what it can from a transcript that cannot be read to its end.
func (r *Redactor) Learn(ctx context.Context, from Transcripts, tree []sessionstore.Session) (*Redactor, error) {
	l := learner{
		Redactor:  r.clone(),
		scripts:   map[string][]byte{},
		written:   map[string]bool{},
		found:     map[string]bool{},
		repeating: map[step]transcript.Event{},
	}

	l.read(ctx, from, tree)
	if l.foundDraft {
		l.read(ctx, from, tree) // the steps that wrote it have gone by
	}

	// A script comes before the calls that it makes, so only now is it known whether it repeats a withheld one.
	for at, event := range l.repeating {
		if l.reasonFor(event, nil) != "" {
			l.steps[at] = event
		}
	}

	// An environment has the session's own id, and a password may be the project's name.
	var public []string
	for _, session := range tree {
		public = append(public, session.ID, session.Location.Directory)
	}
	names := strings.Join(public, "\n")
	for value := range l.found {
		if !strings.Contains(names, value) {
			l.values.add(value)
		}
	}
	return l.Redactor, context.Cause(ctx)
}

func (r *Redactor) clone() *Redactor {
	clone := *r
	clone.judged = new(sync.Map) // a server's first redactor lasts, and must not grow
	clone.learned = learned{
		values:      r.values.clone(),
		copies:      maps.Clone(r.copies),
		copiedNames: maps.Clone(r.copiedNames),
		calls:       maps.Clone(r.calls),
		steps:       maps.Clone(r.steps),
		foreign:     r.foreign.clone(),
	}
	return &clone
}

// LastLesson returns when the last step of the learned trees ended that showed a value to be secret,
// in Unix milliseconds. It is zero if none did.
func (r *Redactor) LastLesson() int64 { return r.lastLesson }

// HasKnownValue reports whether an event has a value that was learned to be secret.
func (r *Redactor) HasKnownValue(event transcript.Event) bool {
	return slices.ContainsFunc(append(textsOf(event), event.Input), func(text string) bool {
		return len(r.values.find(withoutEscapes(text))) > 0
	})
}

// Withheld returns an event of a learned tree as the transcript has it, if any of it is withheld
// for where it came from. It is for finding what a result quotes of that event.
func (r *Redactor) Withheld(sessionID string, seq int64) (event transcript.Event, found bool) {
	event, found = r.steps[step{sessionID, seq}]
	return event, found
}

// learner fills a redactor that nobody else has yet.
type learner struct {
	*Redactor
	// scripts has, by path, the text that the tree wrote to files that can be run.
	scripts map[string][]byte
	// written has the files into which the tree spelled text out.
	written map[string]bool
	// foundDraft is true if one of those then became an excluded file, as by "mv draft .env".
	foundDraft bool
	// found has the secret-like values of withheld text.
	found map[string]bool
	// repeating has the events that show another call's output, and of which nothing was withheld so far.
	repeating map[step]transcript.Event
	// lastWords is the end of the last prompt or reply.
	lastWords string
}

func (l *learner) read(ctx context.Context, from Transcripts, tree []sessionstore.Session) {
	const batchBytes = 1 << 20

	for _, session := range tree {
		var batch []transcript.Event
		size := 0
		for event, err := range from.Events(ctx, session.ID) {
			if err != nil || ctx.Err() != nil {
				break
			}
			if batch, size = append(batch, event), size+event.RoughSize(); size >= batchBytes {
				l.addAll(ctx, session.ID, batch)
				batch, size = batch[:0], 0
			}
		}
		l.addAll(ctx, session.ID, batch)
	}
}

// addAll first does, on every core, the half of the work that depends on no earlier event.
func (l *learner) addAll(ctx context.Context, sessionID string, events []transcript.Event) {
	touches, named := make([][]touch.Touch, len(events)), make([][]string, len(events))
	_ = parallel.Each(ctx, events, func(i int, event transcript.Event) error { // Learn looks at ctx
		touches[i], named[i] = touch.Of(event), l.rules.namedValues(ctx, event)
		return nil
	})

	for i, event := range events {
		l.add(ctx, step{sessionID, event.Seq}, event, touches[i], named[i])
	}
}

func (l *learner) note(value string, from transcript.Event) {
	if !l.found[value] {
		l.found[value] = true
		l.lastLesson = max(l.lastLesson, from.Time, from.EndTime)
	}
}

func (l *learner) add(ctx context.Context, at step, event transcript.Event, touches []touch.Touch, named []string) {
	for _, t := range touches {
		l.follow(event, t)
	}
	if l.scope != nil {
		l.noteForeign(event, touches)
	}

	if why := l.reasonFor(event, touches); why != "" {
		l.noteWithheldCall(event, why)
	}

	runsGit := strings.Contains(event.Command, "git ")
	_, hidden := l.withhold(event, touches)
	for _, text := range hidden {
		for _, value := range l.rules.secretLike(ctx, withoutEscapes(text), runsGit) {
			l.note(value, event)
		}
	}

	for _, value := range l.rules.distinctive(append(l.answers(event), named...)) {
		l.note(value, event)
	}

	switch {
	case len(hidden) > 0:
		l.steps[at] = event
	case len(event.Repeats) > 0:
		l.repeating[at] = event
	}
}

// Package privacy decides what of a result may be shown, and to whom.
package privacy

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"provenance/internal/redact"
	"provenance/internal/triage"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Gate is what a result passes before it leaves the machine. It serves one command or request, on one goroutine.
type Gate struct {
	redactor *redact.Redactor
	local    *sessionstore.Store
}

// NewGate returns a gate. local has this machine's sessions.
func NewGate(redactor *redact.Redactor, local *sessionstore.Store) *Gate {
	return &Gate{redactor: redactor, local: local}
}

// Redacted returns a copy of a result with no secret in it. It visits every field, so that one
// added later cannot be forgotten. Text is cut only after this: half a secret is not recognised.
func Redacted[T any](ctx context.Context, gate *Gate, value T) T {
	first := rewriter{
		text:  gate.redactor.Text,
		items: math.MaxInt,
		whole: exclusion{ctx, gate.redactor, map[string]map[int64]transcript.Event{}}.apply,
	}
	second := rewriter{items: math.MaxInt, text: gate.rejoined}
	return rewritten(second, rewritten(first, value))
}

// Event is [Redacted] for an event of a tree.
func (g *Gate) Event(ctx context.Context, _ resolver.Tree, event transcript.Event) transcript.Event {
	return Redacted(ctx, g, event)
}

// rejoined redacts text again if it has characters that a renderer drops, which can join the halves of a secret.
func (g *Gate) rejoined(text string) string {
	visible := strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
	if visible == text {
		return text
	}
	return g.redactor.Text(visible)
}

// exclusion takes out what a result quotes of excluded files.
type exclusion struct {
	ctx      context.Context
	redactor *redact.Redactor
	// commands remembers the answers of withheldCommands, since many commits may have one session.
	commands map[string]map[int64]transcript.Event
}

func (e exclusion) apply(value any) (replacement any, done bool) {
	switch value := value.(type) {
	case transcript.Event:
		return e.redactor.Event(value), true
	case resolver.Link:
		value.Checks = e.checks(value)
		return value, false
	case triage.Suspect:
		value.Origin = withoutExcluded(value.Origin, value.File, e.redactor)
		return value, false
	case triage.Attribution:
		value.Origin = withoutExcluded(value.Origin, value.File, e.redactor)
		value.Text = e.redactor.Event(transcript.Event{Reads: []string{value.File}, Output: value.Text}).Output
		return value, false
	}
	return value, false
}

// checks goes back to the transcript, since a summary does not say which files its call read.
func (e exclusion) checks(link resolver.Link) []resolver.Check {
	checks := slices.Clone(link.Checks)
	for i, check := range checks {
		if check.Summary == "" || link.Store == nil {
			continue
		}
		if commands, err := e.withheldCommands(link.Store, check.SessionID); err != nil {
			checks[i].Summary = withheld // what cannot be judged does not travel
		} else if event, found := commands[check.Seq]; found {
			checks[i].Command, checks[i].Summary = event.Command, event.Output
		}
	}
	return checks
}

// withheldCommands returns, redacted and by Seq, a session's commands that touched an excluded file.
func (e exclusion) withheldCommands(store *sessionstore.Store, sessionID string) (map[int64]transcript.Event, error) {
	if commands, known := e.commands[sessionID]; known {
		return commands, nil
	}
	commands := map[int64]transcript.Event{}
	for event, err := range store.Events(e.ctx, sessionID) {
		if err != nil {
			return nil, err
		}
		if event.Command != "" && e.redactor.Withholds(event) {
			commands[event.Seq] = e.redactor.Event(event)
		}
	}
	e.commands[sessionID] = commands
	return commands, nil
}

// withoutExcluded treats the command that wrote a file as that file's contents.
func withoutExcluded(origin triage.Origin, file string, redactor *redact.Redactor) triage.Origin {
	event := redactor.Event(transcript.Event{Edits: []transcript.Edit{origin.Edit, {Path: file, New: origin.Command}}})
	origin.Edit, origin.Command = event.Edits[0], event.Edits[1].New
	return origin
}

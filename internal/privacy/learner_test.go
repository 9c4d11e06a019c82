package privacy_test

import (
	"context"
	"errors"
	"iter"
	"strings"
	"testing"

	"provenance/internal/privacy"
	"provenance/internal/privacy/redact"
	"provenance/internal/testenv/sessiontest"
	"provenance/resolver"
	"provenance/transcript"
)

// lockedSource counts its readings, and fails them while it is locked.
type lockedSource struct {
	sessiontest.Source
	isLocked bool
	readings int
}

func (s *lockedSource) Events(ctx context.Context, id string) iter.Seq2[transcript.Event, error] {
	s.readings++
	if s.isLocked {
		return func(yield func(transcript.Event, error) bool) { yield(transcript.Event{}, errors.New("locked")) }
	}
	return s.Source.Events(ctx, id)
}

func TestALearnerKeepsOnlyWhatItReadWhole(t *testing.T) {
	const value = "plum7Tart9kQ"
	lesson := transcript.Event{Kind: transcript.Tool, Command: "cat .env", Output: "DB_PASSWORD=" + value}
	source := &lockedSource{Source: sessiontest.Source{root(lesson), {ID: sessiontest.ID(9), Events: []transcript.Event{{}}}}}
	trees := &resolver.Resolver{Store: sessiontest.Open(t, source)}

	redactor, err := redact.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	learner := privacy.NewLearner(redactor)
	shows := func(ids ...string) bool {
		var quotes []resolver.Quote
		for _, id := range ids {
			quotes = append(quotes, resolver.Quote{SessionID: id, Text: "it is " + value})
		}
		return strings.Contains(privacy.Redacted(t.Context(), privacy.NewGate(learner, trees), quotes)[0].Text, value)
	}

	source.isLocked = true
	shows(plantedID)
	source.isLocked = false
	if shows(plantedID) {
		t.Error("a reading that failed was kept")
	}

	if before := source.readings; shows(plantedID) || source.readings != before {
		t.Error("a tree that has not changed was forgotten")
	}
	if shows(sessiontest.ID(9), plantedID) || shows(plantedID, sessiontest.ID(9)) {
		t.Error("one tree's secret was lost when another was learned")
	}
	if !shows(sessiontest.ID(9)) {
		t.Error("an answer depends on the trees of earlier ones")
	}
}

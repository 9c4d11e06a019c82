package main

import (
	"context"
	"iter"
	"os"
	"slices"
	"strconv"

	"provenance/internal/privacy"
	"provenance/transcript"
)

// Text and JSON are for the transcript's owner, and are printed as they are. But in a CI job they go
// to a log that others read, so there they are redacted too.

// jobVariables are set by CI systems. Those after the first are for the ones that do not set CI.
var jobVariables = []string{"CI", "GITHUB_ACTIONS", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION", "CODEBUILD_BUILD_ID"}

func isInJob() bool {
	return slices.ContainsFunc(jobVariables, func(name string) bool {
		isOn, err := strconv.ParseBool(os.Getenv(name))
		return isOn || (err != nil && os.Getenv(name) != "")
	})
}

// forJobLog returns an answer as it may be printed: redacted in a CI job, and otherwise unchanged.
func forJobLog[T any](ctx context.Context, app *app, answer T) (T, error) {
	if !isInJob() {
		return answer, nil
	}

	gate, err := app.gate(ctx)
	if err != nil {
		return *new(T), err
	}
	return privacy.Redacted(ctx, gate, answer), nil
}

// eventsForJobLog is forJobLog for the events of a session. A filter must come after it, or it could confirm a secret.
func eventsForJobLog(
	ctx context.Context, app *app, target target, sessionID string,
) iter.Seq2[transcript.Event, error] {
	events := target.store.Events(ctx, sessionID)
	if !isInJob() {
		return events
	}

	return func(yield func(transcript.Event, error) bool) {
		gate, err := app.gate(ctx)
		if err != nil {
			yield(transcript.Event{}, err)
			return
		}
		for event, err := range events {
			if !yield(gate.Event(ctx, target.Tree, event), err) {
				return
			}
		}
	}
}

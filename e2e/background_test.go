//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"provenance/transcript"
)

// A check fails in the background, while the agent runs another command.
func TestBackgroundCheck(t *testing.T) {
	const (
		prompt = "Run the slow check."
		check  = "until test -e go; do sleep 1; done; echo the total is wrong; touch over; exit 4"
		wait   = "touch go; until test -e over; do sleep 1; done; timeout 2 tail -f /dev/null; true"
	)
	each(t, []agent{copilot}, func(t *testing.T, a agent) {
		s := withAgents(t, plays{prompt: {inBackground(check), shell(wait)}}, a)
		events := s.events(s.start(a, prompt).id)

		isFailedCheck := func(e transcript.Event) bool {
			return e.Command == check && e.Failed && strings.Contains(e.Output, "the total is wrong")
		}
		if !slices.ContainsFunc(events, isFailedCheck) {
			t.Errorf("the failed check is not among the events: %+v", events)
		}
	})
}

func inBackground(command string) step {
	return use("bash", object{"command": command, "description": "Run a check", "mode": "async"})
}

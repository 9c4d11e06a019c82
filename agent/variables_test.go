package agent

import (
	"maps"
	"slices"
	"testing"
)

// A variable that is missing from the list could cost a commit its session.
func TestAnAgentShowsOnlyInTheVariablesThatItLists(t *testing.T) {
	eachTreeRecording(t, func(t *testing.T, r recording, _ string) {
		for _, commit := range r.truth(t).Commits {
			unlisted := maps.Clone(commit.Environment)
			maps.DeleteFunc(unlisted, func(name, _ string) bool { return slices.Contains(r.open().Variables(), name) })
			for name, value := range unlisted {
				t.Setenv(name, value)
			}

			if id, marked := r.open().Identify(t.Context()); id != "" || marked {
				t.Errorf("it shows in %v, which it does not list", unlisted)
			}
		}
	})
}

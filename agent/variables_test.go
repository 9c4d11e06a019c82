package agent

import (
	"maps"
	"slices"
	"testing"

	"provenance/internal/setup"
)

// If one agent lacked the list, every commit would start the program.
func TestEveryAgentListsItsVariables(t *testing.T) {
	for _, known := range All() {
		if _, ok := known.(setup.VariableLister); !ok {
			t.Errorf("%s needs the method Variables of setup.VariableLister", known.Name())
		}
	}
}

// A variable that is missing from the list could cost a commit its session.
func TestAnAgentShowsOnlyInTheVariablesThatItLists(t *testing.T) {
	eachTreeRecording(t, func(t *testing.T, r recording, _ string) {
		lister, ok := r.open().(setup.VariableLister)
		if !ok {
			t.Skip("it has no list")
		}

		for _, commit := range r.truth(t).Commits {
			unlisted := maps.Clone(commit.Environment)
			maps.DeleteFunc(unlisted, func(name, _ string) bool { return slices.Contains(lister.Variables(), name) })
			for name, value := range unlisted {
				t.Setenv(name, value)
			}

			if id, marked := r.open().Identify(t.Context()); id != "" || marked {
				t.Errorf("it shows in %v, which it does not list", unlisted)
			}
		}
	})
}

package report

import (
	"testing"

	"provenance/internal/ui/view"
	"provenance/resolver"
)

func TestRequestGist(t *testing.T) {
	for text, want := range map[string]string{
		"Do this:\n\n# Plan: Round tax\n\n## Context\nIt is off.": "Round tax · Context: It is off.",
		"Fix these.\n### First:\r\nThe sum.":                      "Fix these. · First: The sum.",
		"See\n| a | b |\n|---|:-:|\n| 1 | 2 |":                    "See | a | b | | 1 | 2 |",
		"Run\n# as root\nrm **/*.o":                               "Run # as root rm **/*.o",
	} {
		if got := requestGist(text, 100); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTestsOfOneNameAreToldApart(t *testing.T) {
	tests := []resolver.Test{{File: "a/x_test.go", Name: "TestNew"}, {File: "b/x_test.go", Name: "TestNew"}}

	got := wordsOf(view.Risk{Kind: view.TestsDeleted, Tests: tests}).Quote
	if want := "TestNew in a/x_test.go, TestNew in b/x_test.go"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTimeToACommitStartsAtItsFirstRequest(t *testing.T) {
	const minute = 60_000

	link := resolver.Link{Prompt: &resolver.Prompt{}, MadeBy: &resolver.Call{}, Requests: make([]resolver.Request, 2)}
	link.Requests[0].Time = 1 * minute
	link.Requests[1].Time = 5 * minute
	link.Prompt.Time = 11 * minute // "commit this"
	link.MadeBy.Time = 12 * minute

	if got := linkFacts(link); got != "11 min" {
		t.Errorf("got %q", got)
	}
}

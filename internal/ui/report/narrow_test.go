package report

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"provenance/internal/session/search"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// expectOnTerminal fails unless what is printed fits 80 columns and has each of some texts.
func expectOnTerminal(t *testing.T, write func(*Printer), texts ...string) {
	t.Helper()
	const width = 80

	var out strings.Builder
	printer := NewPrinter(&out, Terminal{Width: width})
	write(printer)
	if err := printer.Flush(); err != nil {
		t.Fatal(err)
	}

	for line := range strings.Lines(out.String()) {
		if ansi.StringWidth(line) > width {
			t.Errorf("%q is too wide", line)
		}
	}
	for _, text := range texts {
		if !strings.Contains(out.String(), text) {
			t.Errorf("%q is cut from:\n%s", text, &out)
		}
	}
}

func TestATerminalShowsWhatASearchMatched(t *testing.T) {
	long := strings.Repeat("word ", 30)
	hit := search.Hit{
		In:      search.InEdit,
		File:    strings.Repeat("deep/", 20) + "round.go",
		Excerpt: search.Excerpt{Before: long[:50], Match: "invoice service", After: long},
	}
	sessions := []search.Session{{Title: long, Agent: "claude-code", Hits: []search.Hit{hit}}}

	expectOnTerminal(t, func(p *Printer) { p.Search(sessions) }, "invoice service", "round.go", "claude-code")
}

func TestATerminalShowsTheEndOfARiskAndOfAQuestion(t *testing.T) {
	check := resolver.Check{
		Command: "go test " + strings.Repeat("./cart ", 7), Summary: "FAIL: TestRounding",
		Outcome: resolver.Failed, Failed: true,
	}
	request := resolver.Request{Question: strings.Repeat("word ", 30) + "Shall I round up?"}
	request.Text = "yes"
	link := resolver.Link{Status: resolver.Resolved}
	link.Checks = []resolver.Check{check}
	link.Requests = []resolver.Request{request}
	review := view.ReviewOf([]resolver.Commit{{SHA: "3f9c2ab", Sessions: []resolver.Link{link}}})

	expectOnTerminal(t, func(p *Printer) { p.Review(review) }, "TestRounding", "Shall I round up?")
}

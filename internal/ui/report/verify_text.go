package report

import (
	"fmt"

	"provenance/internal/history/verify"
)

// Verification prints each commit that does not pass, with its fix, and then the counts.
func (p *Printer) Verification(answer verify.Report) {
	for _, commit := range answer.Commits {
		if commit.Status.Passes() {
			continue
		}

		p.row(p.mark("✗") + " " + p.paint(yellow, short(commit.SHA)) + "  " + Line(commit.Subject))
		p.field("author", Line(commit.Author))
		for _, sign := range commit.Signs {
			p.field("sign", clip(sign, 160))
		}
		p.field("why", Line(commit.Reason))
		p.field("hint", p.paint(cyan, Line(commit.Hint)))
		p.println("")
	}

	traced := answer.Count(verify.Traced)
	counts := fmt.Sprintf("%d traced, %d with no sign of an agent", traced, answer.Count(verify.NoSign))
	if untraced := answer.Count(verify.Untraced); untraced > 0 {
		counts += fmt.Sprintf(", %d by an agent and not traced", untraced)
	}
	if failed := answer.Count(verify.SearchFailed); failed > 0 {
		counts += fmt.Sprintf(", %d whose search failed", failed)
	}

	mark := "✓"
	if !answer.OK {
		mark = "✗"
	}
	commits := plural(len(answer.Commits), "commit")
	p.println(fmt.Sprintf("%s %s in %s: %s", p.mark(mark), commits, Line(answer.Range), counts))
}

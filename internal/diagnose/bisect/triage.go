package bisect

import (
	"context"

	"provenance/internal/diagnose/rank"
	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

// Change is some lines of a commit, or a whole file. Its Text has them as a diff does.
// In a merge, its SHA is that of the merged commit that wrote them.
type Change = triage.Attribution

// leadIn returns a commit's most suspect line.
func (b *bisection) leadIn(sha string) cilog.Place {
	for _, suspect := range b.ranking.Suspects {
		if suspect.SHA == sha {
			return suspect.Place
		}
	}
	return cilog.Place{}
}

// traced returns a commit with its sessions. It may lie outside the range, on the other side of a merge.
func (b *bisection) traced(ctx context.Context, sha string) resolver.Commit {
	if b.graph.hasUncommitted && sha == b.graph.ids[tip] {
		return b.uncommitted
	}
	for _, commit := range b.ranking.Traced.Commits {
		if commit.SHA == sha {
			return commit
		}
	}
	if report, err := b.resolver.Resolve(ctx, sha); err == nil && len(report.Commits) == 1 {
		return report.Commits[0]
	}
	return resolver.Commit{SHA: sha} // the proof stands without its sessions
}

// A question asks which edit wrote some lines of a commit.
type question struct {
	sha   string
	lines []rank.Line
}

func (b *bisection) attribute(ctx context.Context, questions []question, failure cilog.Failure) ([]Change, error) {
	var asked []triage.Question
	for _, q := range questions {
		asked = append(asked, triage.Question{Commit: b.traced(ctx, q.sha), Lines: q.lines})
	}
	return b.opened.Attribute(ctx, asked, failure)
}

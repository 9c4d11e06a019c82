package report

import (
	"slices"
	"strings"

	"provenance/internal/diagnose/triage"
	"provenance/internal/service"
	"provenance/internal/session/activity"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// Document is an answer that can be written as Markdown or as HTML. Both redact it.
// It has either a Ranking or Commits.
type Document struct {
	view.Ranking
	// Commits has one commit, unless IsReview is set.
	Commits  []resolver.Commit
	IsReview bool
	// Change is what the Commits change. Only HTML shows it.
	Change   service.Change
	Warnings []string
	// Rules say which commands of the transcripts are checks.
	Rules activity.Rules
}

// OfCommits returns the document for the answer of show. Any number of commits but one make a review.
func OfCommits(report resolver.Report) Document {
	d := Document{Commits: report.Commits, IsReview: len(report.Commits) != 1}
	for _, commit := range report.Commits {
		if commit.SearchFailed {
			d.Warnings = append(d.Warnings, commit.Reason)
		}
		for _, link := range commit.Sessions {
			d.Warnings = append(d.Warnings, link.Warnings...)
		}
	}

	slices.Sort(d.Warnings)
	d.Warnings = slices.Compact(d.Warnings)
	return d
}

// WithChange adds the Change, and a warning if its diff could not be read.
func (d Document) WithChange(change service.Change, err error) Document {
	d.Change = change
	if err != nil {
		d.Warnings = append(d.Warnings, "the diff could not be read: "+err.Error())
	}
	return d
}

// OfTriage returns the document for the answer of triage.
func OfTriage(report triage.Report) Document {
	return Document{Warnings: report.Warnings, Ranking: view.Ranking{
		Evidence: report.Evidence, Verdict: report.Verdict, Range: report.Range,
		Failures: report.Failures, Flaky: report.Flaky, Entries: report.Suspects,
	}}
}

func (d Document) isRanking() bool { return !d.IsReview && len(d.Commits) == 0 }

// rankingHeadline says what was found, and the rest goes under it.
func rankingHeadline(ranking view.Ranking) (headline, rest string) {
	headline, rest, _ = strings.Cut(ranking.Verdict, ". ")
	return strings.TrimSuffix(headline, "."), rest
}

func commitHeadline(commit resolver.Commit) string {
	sha := short(commit.SHA)
	links := commit.Sessions
	switch {
	case len(links) == 0:
		return sha + " is " + notTraced
	case len(links) > 1:
		return sha + " is traced to " + plural(len(links), "session")
	}

	link := links[0]
	headline := sha + " came from " + link.Agent
	if link.Basis == resolver.Edits {
		headline = sha + " has lines that " + link.Agent + " wrote"
	}

	if link.Status == resolver.Missing {
		return headline + ", but the transcript is missing"
	}
	return headline + checkedClause(link)
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/activity"
	"provenance/internal/cilog"
	"provenance/internal/triage"
	"provenance/resolver"
	"provenance/sessionstore"
)

// Document is a report in the one shape from which Markdown and HTML are made. Both redact it.
type Document struct {
	// Evidence is empty unless the entries are ranked.
	Evidence triage.Evidence
	Verdict  string
	Range    string
	Failures []triage.Failure
	Flaky    []cilog.Failure
	// Entries are the commits. Those that are not ranked have only a SHA, a subject, an author and links.
	Entries  []triage.Suspect
	Warnings []string
	// Review is set if the commits are those of a range.
	Review []resolver.Commit
	// Session and its Tree are what the document is about, if that is not commits.
	Session sessionstore.Session
	Tree    resolver.Tree
	// Rules say which commands of the transcripts are checks.
	Rules activity.Rules
	// Served adds links to the other pages of the server.
	Served bool
}

// OfCommits returns the document for the answer of show.
func OfCommits(report resolver.Report) Document {
	var d Document
	for _, commit := range report.Commits {
		if commit.SearchFailed {
			d.Warnings = append(d.Warnings, commit.Reason)
		}
		d.Entries = append(d.Entries, triage.Suspect{SHA: commit.SHA, Subject: commit.Subject, Author: commit.Author, Links: commit.Sessions})
		for _, link := range commit.Sessions {
			d.Warnings = append(d.Warnings, link.Warnings...)
		}
	}
	slices.Sort(d.Warnings)
	d.Warnings = slices.Compact(d.Warnings)
	return d
}

// OfReview returns the document for the answer of show about a range.
func OfReview(report resolver.Report) Document {
	d := OfCommits(report)
	d.Review = report.Commits
	return d
}

// OfTriage returns the document for the answer of triage.
func OfTriage(report triage.Report) Document {
	return Document{
		Evidence: report.Evidence, Verdict: report.Verdict, Range: report.Range,
		Failures: report.Failures, Flaky: report.Flaky, Entries: report.Suspects, Warnings: report.Warnings,
	}
}

// OfSession returns the document for a session, with the commits that name its tree.
func OfSession(session sessionstore.Session, tree resolver.Tree, commits resolver.Report) Document {
	d := OfCommits(commits)
	d.Session, d.Tree = session, tree
	return d
}

// detailedSuspects is how many of the ranked commits are told in full.
const detailedSuspects = 3

// isDetailed reports whether entry i gets more than a line.
func (d Document) isDetailed(i int) bool {
	if d.Evidence == "" {
		return len(d.Entries[i].Links) > 0 || len(d.Entries) == 1
	}
	return d.Evidence != triage.None && i < detailedSuspects && (i == 0 || d.Entries[i].Score >= 0.1)
}

// headline says what was found, and the rest goes under it.
func (d Document) headline() (headline, rest string) {
	linked := 0
	for _, e := range d.Entries {
		linked += min(len(e.Links), 1)
	}
	switch {
	case d.Session.ID != "":
		return cmp.Or(d.Session.Title, "(untitled)"), ""
	case d.Evidence != "":
		headline, rest, _ = strings.Cut(d.Verdict, ". ")
		return strings.TrimSuffix(headline, "."), rest
	case len(d.Entries) == 0:
		return "The range has no commits", ""
	case len(d.Entries) > 1:
		return fmt.Sprintf("%d of %d commits are traced to an agent's session", linked, len(d.Entries)), ""
	default:
		return commitHeadline(short(d.Entries[0].SHA), d.Entries[0].Links), ""
	}
}

func commitHeadline(sha string, links []resolver.Link) string {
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

	switch {
	case link.Status == resolver.Missing:
		return headline + ", but the transcript is missing"
	case slices.ContainsFunc(link.Checks, func(check resolver.Check) bool { return check.Failed }):
		return headline + ", after a check had failed"
	case len(link.Unchecked) > 0:
		return headline + ", after edits that nothing checked"
	default:
		return headline
	}
}

package report

import (
	"cmp"
	"fmt"
	"slices"

	"provenance/internal/triage"
	"provenance/internal/triage/cilog"
	"provenance/resolver"
	"provenance/sessionstore"
)

// Document is a report in the one shape from which Markdown and HTML are made. Both redact it.
type Document struct {
	// Evidence is empty unless the entries are ranked.
	Evidence triage.Evidence
	Verdict  string
	Range    string
	Failures []cilog.Failure
	Entries  []entry
	Warnings []string
	// Session and its Tree are what the document is about, if that is not commits.
	Session sessionstore.Session
	Tree    resolver.Tree
	// Served adds links to the other pages of the server.
	Served bool
}

// entry is a commit. One that is not ranked has only a SHA, a subject and an author in its Suspect.
type entry struct {
	Suspect triage.Suspect
	Links   []resolver.Link
}

// OfCommits returns the document for the answer of show.
func OfCommits(report resolver.Report) Document {
	var d Document
	for _, commit := range report.Commits {
		d.Entries = append(d.Entries, entry{triage.Suspect{SHA: commit.SHA, Subject: commit.Subject, Author: commit.Author}, commit.Sessions})
		for _, link := range commit.Sessions {
			d.Warnings = append(d.Warnings, link.Warnings...)
		}
	}
	slices.Sort(d.Warnings)
	d.Warnings = slices.Compact(d.Warnings)
	return d
}

// OfTriage returns the document for the answer of triage.
func OfTriage(report triage.Report) Document {
	d := Document{Evidence: report.Evidence, Verdict: report.Verdict, Range: report.Range, Failures: report.Failures, Warnings: report.Warnings}
	for _, suspect := range report.Suspects {
		d.Entries = append(d.Entries, entry{Suspect: suspect})
	}
	return d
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
	return d.Evidence != triage.None && i < detailedSuspects && (i == 0 || d.Entries[i].Suspect.Score >= 0.1)
}

// headline says what was found, in words that are all ours.
func (d Document) headline() string {
	switch {
	case len(d.Entries) == 0:
		return "The range has no commits"
	case d.Evidence == triage.Strong:
		return "Commit " + short(d.Entries[0].Suspect.SHA) + " most likely broke it"
	case d.Evidence == triage.Weak:
		return "Commit " + short(d.Entries[0].Suspect.SHA) + " may have broken it"
	case d.Evidence == triage.None:
		return "Nothing ties a commit to this log"
	}
	linked := 0
	for _, e := range d.Entries {
		linked += min(len(e.Links), 1)
	}
	switch sha, links := short(d.Entries[0].Suspect.SHA), d.Entries[0].Links; {
	case len(d.Entries) > 1:
		return fmt.Sprintf("%d of %d commits came from an agent's session", linked, len(d.Entries))
	case linked == 0:
		return "Commit " + sha + " has no session"
	case len(links) == 1:
		return "Commit " + sha + " came from a session of " + links[0].Agent
	default:
		return "Commit " + sha + " came from " + plural(len(links), "session")
	}
}

// editorText names the step that made a change.
func editorText(origin triage.Origin) string {
	step := resolver.Step{SessionID: origin.SessionID, Name: origin.Session.Name, Seq: origin.Seq}
	return stepText(step, resolver.Link{Tree: resolver.Tree{Root: sessionstore.Session{ID: cmp.Or(origin.Session.RootID, origin.SessionID)}}})
}

// checkOutcome returns a mark and a verb for how a check ended.
func checkOutcome(check resolver.Check) (mark, verb string) {
	switch {
	case check.Failed:
		return "✗", "failed"
	case check.Unfinished:
		return "?", "has no result"
	}
	return "✓", "passed"
}

func percent(score float64) string { return fmt.Sprintf("%.0f%%", 100*score) }

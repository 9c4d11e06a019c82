package view

import (
	"cmp"
	"slices"

	"provenance/internal/diagnose/bisect"
	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

// Cause is the failures to which bisect gave the same verdict, for the same reasons.
type Cause struct {
	// Finding is that of the first of the Failures.
	bisect.Finding
	Failures []cilog.Failure
	// Commit is the guilty one, if there is one.
	Commit resolver.Commit
	// Edits has the first edit for each session and request behind the changes, and an entry for those that
	// no step is shown to have made. Without changes, it has the commit alone.
	Edits []triage.Suspect
}

// CausesOf groups the failures of a report. Those that have a guilty commit come first.
func CausesOf(report bisect.Report) []Cause {
	var guilty, others []Cause
	for _, finding := range report.Failures {
		causes := &others
		if finding.SHA != "" || finding.Verdict == bisect.Uncommitted {
			causes = &guilty
		}

		i := slices.IndexFunc(*causes, func(cause Cause) bool { return haveSameCause(cause.Finding, finding) })
		if i < 0 {
			i = len(*causes)
			*causes = append(*causes, newCause(finding, report.Commits))
		}
		(*causes)[i].Failures = append((*causes)[i].Failures, finding.Failure)
	}
	return append(guilty, others...)
}

func haveSameCause(a, b bisect.Finding) bool {
	samePlace := func(a, b bisect.Change) bool { return a.Place == b.Place }
	sameProof := a.Verdict == b.Verdict && slices.Equal(a.Reasons, b.Reasons)
	return sameProof && slices.EqualFunc(a.Changes, b.Changes, samePlace)
}

func newCause(finding bisect.Finding, commits []resolver.Commit) Cause {
	cause := Cause{Finding: finding}
	i := slices.IndexFunc(commits, func(commit resolver.Commit) bool { return commit.SHA == finding.SHA })
	if i >= 0 {
		cause.Commit = commits[i]
	}

	for _, change := range finding.Changes {
		isKnown := slices.ContainsFunc(cause.Edits, func(edit triage.Suspect) bool {
			sameRequest := edit.Prompt == change.Prompt && edit.Request == change.Request
			return edit.SHA == change.SHA && edit.SessionID == change.SessionID && sameRequest
		})
		if !isKnown && (change.SHA != "" || change.SessionID != "") {
			cause.Edits = append(cause.Edits, triage.Suspect{
				SHA: change.SHA, Subject: change.Subject, Author: change.Author,
				Place: change.Place, Origin: change.Origin, Links: change.Links,
			})
		}
	}

	if len(cause.Edits) == 0 && i >= 0 {
		commit := cause.Commit
		cause.Edits = []triage.Suspect{
			{SHA: commit.SHA, Subject: commit.Subject, Author: commit.Author, Links: commit.Sessions},
		}
	}
	return cause
}

// SpotlightOnCauses points at the edits behind the changes, and at the calls that committed them.
func SpotlightOnCauses(causes []Cause) Spotlight {
	spotlight := Spotlight{Flags: map[StepKey]Flag{}}
	for _, cause := range causes {
		for _, change := range cause.Changes {
			if change.SessionID != "" {
				spotlight.SessionID = cmp.Or(spotlight.SessionID, change.SessionID)
				spotlight.Flags[StepKey{change.SessionID, change.Seq}] = Flag{MarkSuspect, "cause"}
			}
		}
		for _, edit := range cause.Edits {
			spotlight.addTrees(edit.Links)
			spotlight.addFlags(edit.SHA, edit.Links)
		}
	}
	return spotlight
}

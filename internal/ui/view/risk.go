package view

import (
	"slices"

	"provenance/resolver"
)

// RiskKind is a reason to look closely at a commit.
type RiskKind int

// The kinds of risk, the gravest first.
const (
	CheckFailed  RiskKind = iota // the last check before the commit failed
	TestsSkipped                 // the commit switches tests off
	TestsDeleted                 // the commit deletes tests
	CheckUnknown                 // the last check has no known outcome
	NeverChecked                 // no check ran before the commit
	EditedAfter                  // files of the commit were edited after the last check
	DiffUnread                   // nothing can be said of its tests
)

// Risk is one such reason. Which of Check, Tests and Files is set depends on the Kind.
type Risk struct {
	Kind  RiskKind
	SHA   string
	Check *resolver.Check
	Tests []resolver.Test
	Files []string
}

// LastCheck returns the last check that any of a commit's sessions ran before it, or nil.
func LastCheck(commit resolver.Commit) *resolver.Check {
	var last *resolver.Check
	for _, link := range commit.Sessions {
		for _, check := range link.Checks {
			if last == nil || check.Time >= last.Time {
				last = &check
			}
		}
	}
	return last
}

// risksOf returns the gravest first.
func risksOf(commit ReviewedCommit) []Risk {
	var unchecked []string
	hasTranscript := false
	for _, link := range commit.Sessions {
		hasTranscript = hasTranscript || link.Status == resolver.Resolved
		unchecked = append(unchecked, link.Unchecked...)
	}
	slices.Sort(unchecked)

	var risks []Risk
	add := func(applies bool, risk Risk) {
		if applies {
			risk.SHA = commit.SHA
			risks = append(risks, risk)
		}
	}

	check := commit.LastCheck
	add(check != nil && check.Outcome == resolver.Failed, Risk{Kind: CheckFailed, Check: check})
	risks = append(risks, TestRisks(commit.Commit)...)
	add(check != nil && check.Outcome == resolver.Unknown, Risk{Kind: CheckUnknown, Check: check})
	add(check == nil && hasTranscript, Risk{Kind: NeverChecked})
	add(len(unchecked) > 0, Risk{Kind: EditedAfter, Files: slices.Compact(unchecked)})
	add(commit.DiffUnread, Risk{Kind: DiffUnread})
	return risks
}

// TestRisks returns what a commit does to tests.
func TestRisks(commit resolver.Commit) []Risk {
	risks := []Risk{
		{Kind: TestsSkipped, SHA: commit.SHA, Tests: commit.SkippedTests},
		{Kind: TestsDeleted, SHA: commit.SHA, Tests: commit.DeletedTests},
	}
	return slices.DeleteFunc(risks, func(risk Risk) bool { return len(risk.Tests) == 0 })
}

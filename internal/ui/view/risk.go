package view

import (
	"cmp"
	"slices"

	"provenance/resolver"
)

// RiskKind is a reason to look closely at a commit.
type RiskKind int

// The kinds of risk, the gravest first.
const (
	CheckFailed  RiskKind = iota // a check failed, and no later one has taken its place
	TestsSkipped                 // the commit switches tests off
	TestsDeleted                 // the commit deletes tests
	TestsUnknown                 // the last tests have no known outcome
	Untested                     // no test is known to have run on the code as it was committed
	EditedAfter                  // code of the commit was edited after the last check
	DiffUnread                   // nothing can be said of its tests
)

// Risk is one such reason. It has either Tests or a Verdict, unless the diff is unread.
type Risk struct {
	Kind RiskKind
	SHA  string
	resolver.Verdict
	Tests []resolver.Test
}

// risksOf returns the gravest first.
func risksOf(commit resolver.Commit) []Risk {
	risks := append(CheckRisks(commit.Sessions...), TestRisks(commit)...)
	if commit.DiffUnread {
		risks = append(risks, Risk{Kind: DiffUnread})
	}

	for i := range risks {
		risks[i].SHA = commit.SHA
	}
	slices.SortStableFunc(risks, func(a, b Risk) int { return cmp.Compare(a.Kind, b.Kind) })
	return risks
}

// CheckRisks returns what the checks of a commit's trees leave in doubt.
func CheckRisks(links ...resolver.Link) []Risk {
	verdict := resolver.VerdictOn(links...)

	var risks []Risk
	switch verdict.Standing {
	case resolver.NothingToCheck, resolver.TestsPassed:
	case resolver.CheckFailed:
		risks = append(risks, Risk{Kind: CheckFailed, Verdict: verdict})
	case resolver.TestsUnknown:
		risks = append(risks, Risk{Kind: TestsUnknown, Verdict: verdict})
	default:
		risks = append(risks, Risk{Kind: Untested, Verdict: verdict})
	}

	if len(verdict.Unchecked) > 0 {
		risks = append(risks, Risk{Kind: EditedAfter, Verdict: verdict})
	}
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

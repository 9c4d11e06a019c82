package resolver

import (
	"cmp"
	"slices"
)

// Standing is what all the checks before a commit come to.
type Standing int

// The standings. Only TestsPassed earns a tick.
const (
	NothingToCheck Standing = iota // the commit has only prose, or no transcript
	TestsPassed                    // the last tests passed, on the code as it was committed, and no failure stands
	CheckFailed                    // a check failed, and no later one has taken its place
	TestsUnknown                   // the last tests have no known outcome
	TestsStale                     // the last tests passed, and code was edited after them
	NeverTested                    // only a build or a linter is known to have run
	NeverChecked                   // no check is known to have run
)

// Verdict is a standing with its grounds.
type Verdict struct {
	Standing Standing
	// Check is the one that decides it, if one does. IsLast says that no other check followed it.
	Check  *Check
	IsLast bool
	// Unchecked and OtherRun are as in [Checked].
	Unchecked []string
	OtherRun  *OtherRun
}

// VerdictOn weighs together what the trees of one commit ran.
func VerdictOn(links ...Link) Verdict {
	var verdict Verdict
	var checks []Check
	needsCheck := false
	for _, link := range links {
		needsCheck = needsCheck || (link.Status == Resolved && !link.OnlyProse)
		checks = append(checks, link.Checks...)
		verdict.OtherRun = cmp.Or(verdict.OtherRun, link.OtherRun)
	}
	if !needsCheck {
		return Verdict{}
	}
	if len(checks) == 0 {
		verdict.Standing = NeverChecked
		return verdict
	}

	slices.SortStableFunc(checks, func(a, b Check) int { return cmp.Compare(a.Time, b.Time) })
	standing, decisive := standingOf(checks)
	verdict.Standing = standing
	verdict.Check = &checks[decisive]
	verdict.IsLast = decisive == len(checks)-1

	// What one tree left unchecked, another may have checked later.
	for _, link := range links {
		if slices.Contains(link.Checks, checks[len(checks)-1]) {
			verdict.Unchecked = link.Unchecked
		}
	}
	return verdict
}

// standingOf also returns the index of the check that decides. checks are oldest first.
func standingOf(checks []Check) (standing Standing, decisive int) {
	lastTest := -1
	for i, check := range slices.Backward(checks) {
		isOutdated := check.Stale && lastTest >= 0 // by the tests of another tree
		if check.Failed && !check.Superseded && !isOutdated {
			return CheckFailed, i
		}
		if check.Kind == TestCheck && lastTest < 0 {
			lastTest = i
		}
	}

	switch {
	case lastTest < 0:
		return NeverTested, len(checks) - 1
	case checks[lastTest].Outcome != Passed:
		return TestsUnknown, lastTest
	case checks[lastTest].Stale:
		return TestsStale, lastTest
	default:
		return TestsPassed, lastTest
	}
}

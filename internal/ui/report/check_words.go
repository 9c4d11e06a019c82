package report

import (
	"cmp"

	"provenance/internal/ui/view"
	"provenance/resolver"
)

// checkOutcome returns a mark and a verb for how a check ended. A pass on earlier code gets no tick.
func checkOutcome(check resolver.Check) (mark, verb string) {
	switch {
	case check.Failed:
		return "✗", "failed"
	case check.Outcome == resolver.Passed && check.Stale:
		return "·", "passed"
	case check.Outcome == resolver.Passed:
		return "✓", "passed"
	case check.Unfinished:
		return "?", "has no result"
	default:
		return "?", "has no known outcome"
	}
}

// staleness goes after what is said of a check.
func staleness(check resolver.Check) string {
	if !check.Stale {
		return ""
	}
	return ", before " + plural(check.LaterEdits, "later edit")
}

func checkLabel(check resolver.Check, width int) string {
	return commandGist(cmp.Or(check.Label, check.Command), width)
}

func checkGist(check resolver.Check) string {
	if check.Summary == "" {
		return checkLabel(check, 100)
	}
	return checkLabel(check, 60) + " → " + clip(check.Summary, 100)
}

// verdictWords says what the checks before a commit come to, if they earn no tick.
func verdictWords(verdict resolver.Verdict) riskWords {
	check := verdict.Check
	switch verdict.Standing {
	case resolver.CheckFailed:
		if verdict.IsLast {
			return riskWords{"✗", "the last check failed", checkGist(*check)}
		}
		return riskWords{"✗", "a check failed and was not run again", checkGist(*check)}
	case resolver.TestsUnknown:
		_, verb := checkOutcome(*check)
		return riskWords{"?", "the last run of tests " + verb, checkGist(*check)}
	case resolver.TestsStale:
		return riskWords{"!", "tests last passed before " + plural(check.LaterEdits, "later edit"), checkLabel(*check, 100)}
	}

	switch other := verdict.OtherRun; {
	case other != nil && check != nil:
		return riskWords{"?", "no known test ran before the commit, but this did", commandGist(other.Label, 100)}
	case other != nil:
		return riskWords{"?", "no known check ran before the commit, but this did", commandGist(other.Label, 100)}
	case check == nil:
		return riskWords{"!", "no test or build command ran before the commit", ""}
	case check.Kind == resolver.BuildCheck:
		return riskWords{"!", "no known test ran before the commit, only a build", checkLabel(*check, 100)}
	default:
		return riskWords{"!", "no known test ran before the commit, only a linter", checkLabel(*check, 100)}
	}
}

// jointNotes says what the checks of a commit's trees come to together, if it has several. One may have tested
// what another wrote.
func jointNotes(links []resolver.Link) []riskWords {
	if len(links) < 2 {
		return nil
	}

	var notes []riskWords
	if verdict := resolver.VerdictOn(links...); verdict.Standing == resolver.TestsPassed {
		notes = append(notes, riskWords{"✓", "tests passed on the committed code", checkLabel(*verdict.Check, 100)})
	}
	for _, risk := range view.CheckRisks(links...) {
		notes = append(notes, wordsOf(risk))
	}
	return notes
}

// checkNotes says what the rows of a tree's checks do not show at a glance, if it is the only one of links.
func checkNotes(link resolver.Link, links []resolver.Link) []riskWords {
	if len(links) > 1 || link.Status != resolver.Resolved {
		return nil
	}
	if link.OnlyProse && len(link.Checks) == 0 {
		return []riskWords{{"·", "none needed: the commit changes only prose", ""}}
	}

	var notes []riskWords
	for _, risk := range view.CheckRisks(link) {
		words := wordsOf(risk)
		switch {
		case risk.Kind == view.EditedAfter && risk.OtherRun != nil:
			words = riskWords{"!", "edited after that, with no known check run again", some(risk.Unchecked, 3)}
		case risk.Kind == view.EditedAfter:
			words = riskWords{"!", "edited after that, with nothing run again", some(risk.Unchecked, 3)}
		case risk.Kind != view.Untested && risk.IsLast:
			continue // the last row says it
		case risk.Kind == view.CheckFailed:
			words.Quote = checkLabel(*risk.Check, 100)
		case risk.Check != nil && words.Mark == "!":
			words.Quote = ""
		}
		notes = append(notes, words)
	}
	return notes
}

// checkList is a tree's checks, with the notes that go under them.
type checkList struct {
	resolver.Link
	Notes []riskWords
}

func checkListOf(link resolver.Link, links []resolver.Link) checkList {
	return checkList{link, checkNotes(link, links)}
}

// checkedClause ends a commit's headline with what its checks come to.
func checkedClause(link resolver.Link) string {
	switch verdict := resolver.VerdictOn(link); {
	case verdict.Standing == resolver.CheckFailed:
		return ", after a check had failed"
	case verdict.Standing == resolver.TestsStale:
		return ", and " + verdictWords(verdict).Phrase
	case len(verdict.Unchecked) > 0:
		return ", with edits after its last check"
	default:
		return ""
	}
}

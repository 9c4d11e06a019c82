package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"provenance/internal/ui/view"
	"provenance/resolver"
)

// maxReviewedRequests keeps a session of a review within a dozen lines.
const maxReviewedRequests = 6

func reviewHeadline(review view.Review) string {
	if len(review.Commits) == 0 {
		return "The range has no commits"
	}

	headline := fmt.Sprintf("%d of %s traced", review.Traced, plural(len(review.Commits), "commit"))
	if review.Traced > 0 {
		headline += " to " + plural(len(review.Sessions), "session")
	}
	if review.Risky > 0 {
		headline += fmt.Sprintf(", %d to look at closely", review.Risky)
	}
	return headline
}

// riskWords are a risk's mark, our own words for it, and the untrusted text that they introduce.
type riskWords struct{ Mark, Phrase, Quote string }

// text returns the words without the mark, and with the quote as some format writes it.
func (w riskWords) text(quoted func(string) string) string {
	if w.Quote == "" {
		return w.Phrase
	}
	return w.Phrase + ": " + quoted(w.Quote)
}

func shortCode(text string) string { return code(text, 200) }

func wordsOf(risk view.Risk) riskWords {
	tests := testNames(risk.Tests)

	switch risk.Kind {
	case view.CheckFailed, view.TestsUnknown, view.Untested:
		return verdictWords(risk.Verdict)
	case view.TestsSkipped:
		return riskWords{"!", "skips " + plural(len(tests), "test"), some(tests, 3)}
	case view.TestsDeleted:
		return riskWords{"!", "deletes " + plural(len(tests), "test"), some(tests, 2)}
	case view.EditedAfter:
		return riskWords{"!", "edited after the last check", some(risk.Unchecked, 2)}
	default:
		return riskWords{"?", "its diff could not be read, so it may delete or skip tests", ""}
	}
}

// testNames adds the file where a name alone would not say which test is meant.
func testNames(tests []resolver.Test) []string {
	uses := map[string]int{}
	for _, test := range tests {
		uses[test.Name]++
	}

	var names []string
	for _, test := range tests {
		switch {
		case test.Name == "":
			names = append(names, fmt.Sprintf("%s:%d", path.Base(test.File), test.Line))
		case uses[test.Name] > 1:
			names = append(names, test.Name+" in "+test.File)
		default:
			names = append(names, test.Name)
		}
	}
	return names
}

// commitMark is that of a commit's gravest risk, a tick if tests passed on its code, and else a dot.
func commitMark(commit view.ReviewedCommit) string {
	switch {
	case len(commit.Risks) > 0:
		return wordsOf(commit.Risks[0]).Mark
	case commit.Standing == resolver.TestsPassed:
		return "✓"
	default:
		return "·"
	}
}

// authorship says in a few words which sessions a commit came from.
func authorship(commit resolver.Commit) string {
	if len(commit.Sessions) == 0 {
		return notTraced + " · " + clip(commit.Author, 60)
	}

	var sessions []string
	lines := map[string]int{} // by tree, since a commit may name a root and also one of its subagents
	for _, link := range commit.Sessions {
		text := shortID(view.RootID(link))
		if subagents := view.Subagents(link); len(subagents) > 0 {
			text += " (" + clip(some(subagents, 4), 80) + ")"
		}
		if link.Status == resolver.Missing {
			text += " (missing)"
		}
		sessions = append(sessions, text)
		lines[view.RootID(link)] = link.Lines
	}

	traced := 0
	for _, count := range lines {
		traced += count
	}

	text := some(slices.Compact(sessions), 3)
	if traced > 0 {
		text += fmt.Sprintf(" · %d of %s", traced, plural(commit.Added, "line"))
	}
	return text
}

// sessionFacts returns the agent, the model, the tree's part in a range and its cost so far, as far as known.
func sessionFacts(session view.ReviewedSession) string {
	link := session.Link
	facts := []string{cmp.Or(link.Root.Agent, link.Agent), link.Model, plural(len(session.Commits), "commit")}
	if session.Lines > 0 {
		facts = append(facts, plural(session.Lines, "line"))
	}
	if len(link.Children) > 0 {
		facts = append(facts, plural(len(link.Children), "subagent"))
	}
	return joinFacts(append(facts, costText(link.Usage.Cost), basisText(link)))
}

func someCommits(shas []string) string {
	const most = 3

	var hashes []string
	for _, sha := range shas[:min(len(shas), most)] {
		hashes = append(hashes, short(sha))
	}
	if len(shas) > most {
		hashes = append(hashes, fmt.Sprintf("and %d more", len(shas)-most))
	}
	return strings.Join(hashes, " ")
}

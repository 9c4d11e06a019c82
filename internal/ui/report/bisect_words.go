package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/diagnose/bisect"
	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
	"provenance/internal/ui/view"
	"provenance/transcript"
)

// These keep a report of bisect short. JSON has everything.
const (
	maxChangesShown = 6
	maxEditsShown   = 3
)

// BisectProgress returns the first half of a run's line, or the second once the run has a result.
func BisectProgress(progress bisect.Progress) string {
	if progress.Note != "" {
		return progress.Note + "\n"
	}
	if progress.Result != "" {
		return clip(progress.Result, 160) + "\n"
	}
	return fmt.Sprintf("run %-2d  %-9s  %s  ", progress.Number, progress.Purpose, clip(progress.Files, 140))
}

// verdictSentence has no untrusted text.
func verdictSentence(cause view.Cause) string {
	subject := "this failure"
	is := "is"
	if len(cause.Failures) > 1 {
		subject = fmt.Sprintf("these %d failures", len(cause.Failures))
		is = "are"
	}

	switch cause.Verdict {
	case bisect.Commit:
		return fmt.Sprintf("%s caused %s", short(cause.SHA), subject)
	case bisect.Uncommitted:
		return "The uncommitted changes caused " + subject
	case bisect.BeforeRange:
		return fmt.Sprintf("Not from this range: %s %s older", subject, is)
	case bisect.Flaky:
		if cause.SHA != "" {
			return fmt.Sprintf("Flaky: %s began with %s", subject, short(cause.SHA))
		}
		return fmt.Sprintf("No commit is shown to be at fault: %s %s flaky", subject, is)
	case bisect.NotReproduced:
		if !isNamed(cause.Failure) {
			return "Not reproduced: the command passes"
		}
		return fmt.Sprintf("Not reproduced: the command does not show %s", subject)
	}

	var candidates []string
	for _, id := range cause.Candidates {
		candidates = append(candidates, short(id))
	}
	if len(candidates) == 0 {
		return fmt.Sprintf("Undecided: the runs do not show what caused %s", subject)
	}
	return fmt.Sprintf("Undecided: %s may be from %s", subject, some(candidates, 8))
}

// isNamed is false of the empty failure that a finding has when the command passes.
func isNamed(failure cilog.Failure) bool {
	return cmp.Or(failure.Test, failure.File, failure.Message) != ""
}

func namedFailures(cause view.Cause) []triage.Failure {
	var failures []triage.Failure
	for _, failure := range cause.Failures {
		if failure.Test == "" && failure.File == "" && failure.Message != "" {
			failure.Test = "the command"
		}
		if isNamed(failure) {
			failures = append(failures, triage.Failure{Failure: failure})
		}
	}
	return failures
}

// withoutDiff is for an edit that follows its changes, which have shown the lines that matter.
func withoutDiff(edit triage.Suspect) triage.Suspect {
	edit.Edit = transcript.Edit{}
	return edit
}

// bisectHeadline sums up all the causes.
func bisectHeadline(answer bisect.Report, causes []view.Cause) string {
	if len(causes) == 1 {
		return verdictSentence(causes[0])
	}

	var guilty []string
	for _, commit := range answer.Commits {
		guilty = append(guilty, short(commit.SHA))
	}
	isUncommitted := func(cause view.Cause) bool { return cause.Verdict == bisect.Uncommitted }
	if slices.ContainsFunc(causes, isUncommitted) {
		guilty = slices.Insert(guilty, 0, "The uncommitted changes")
	}
	if len(guilty) == 0 {
		return "No commit is shown to have caused the failures"
	}

	proved := 0
	for _, cause := range causes {
		if cause.SHA != "" || isUncommitted(cause) {
			proved += len(cause.Failures)
		}
	}
	return fmt.Sprintf("%s caused %d of %s", some(guilty, 4), proved, plural(len(answer.Failures), "failure"))
}

func runsText(answer bisect.Report) string {
	var counts []string
	for _, purpose := range []bisect.Purpose{bisect.Reproduce, bisect.Search, bisect.Confirm, bisect.Narrow} {
		if count := answer.RunsTo[purpose]; count > 0 {
			counts = append(counts, fmt.Sprintf("%d to %s", count, purpose))
		}
	}
	return plural(answer.Runs, "run") + ": " + strings.Join(counts, ", ")
}

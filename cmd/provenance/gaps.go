package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"provenance/internal/base/hint"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// searchStatus is for an answer about many commits, in which one that is not traced is no failure.
// A search that failed is a warning, or the error if nothing at all was found.
func searchStatus(commits []resolver.Commit) error {
	failures := failedSearches(commits)
	if _, resolved := (resolver.Report{Commits: commits}).Count(); resolved == 0 && len(failures) > 0 {
		return failures[0]
	}

	for _, failure := range failures {
		warnWithHint(failure)
	}
	return nil
}

// failedSearches returns the first few of the different reasons for which a search failed.
func failedSearches(commits []resolver.Commit) (failures []error) {
	const most = 3

	var reasons []string
	for _, commit := range commits {
		if commit.SearchFailed && len(reasons) < most && !slices.Contains(reasons, commit.Reason) {
			reasons = append(reasons, commit.Reason)
			failures = append(failures, hint.Wrap(fmt.Errorf("%.7s: %s", commit.SHA, commit.Reason), "%s", commit.Hint))
		}
	}
	return failures
}

// warnOfMissing tells of the first session that a commit names, but whose transcript cannot be had.
func warnOfMissing(commits []resolver.Commit) {
	for _, commit := range commits {
		for _, link := range commit.Sessions {
			if link.Status == resolver.Missing {
				warn(fmt.Sprintf("the lines of %.7s are not traced: session %s: %s", commit.SHA, link.ID, link.Reason))
				return
			}
		}
	}
}

// warnOfDamage tells, once each, of the parts of transcripts that could not be read.
func warnOfDamage(answer resolver.Report) {
	warned := map[string]bool{}
	for _, commit := range answer.Commits {
		for _, link := range commit.Sessions {
			for _, warning := range link.Warnings {
				if !warned[warning] {
					warn(warning)
				}
				warned[warning] = true
			}
		}
	}
}

// unanswered returns the error, with its exit code, for a report in which no session was resolved.
func unanswered(answer resolver.Report) error {
	if _, resolved := answer.Count(); resolved > 0 {
		return nil
	}
	if len(answer.Commits) == 0 {
		const fix = "A..B stands for the commits that B has and A lacks; for the last five, write HEAD~5..HEAD"
		return codedError{exitNoSession, hint.Wrap(errors.New("the range is empty"), fix)}
	}

	for _, commit := range answer.Commits {
		for _, link := range commit.Sessions {
			err := fmt.Errorf("session %s: %s", link.ID, link.Reason)
			return codedError{exitNoTranscript, hint.Wrap(err, "%s", link.Hint)}
		}
	}
	if failures := failedSearches(answer.Commits); len(failures) > 0 {
		return failures[0]
	}

	newest := answer.Commits[0]
	err := fmt.Errorf("%s is not traced: %s", cmp.Or(view.Short(newest.SHA), "uncommitted work"), newest.Reason)
	return codedError{exitNoSession, hint.Wrap(err, "%s", newest.Hint)}
}

// statusAfter is unanswered for a report that has been printed. As text, it has given the reason for each
// missing transcript, and if explainsUntraced, for an untraced commit. Other forms mostly go to a file or a program.
func statusAfter(answer resolver.Report, isText, explainsUntraced bool) error {
	err := unanswered(answer)
	coded, isCoded := errors.AsType[codedError](err)

	if err == nil || isCoded {
		for _, failure := range failedSearches(answer.Commits) {
			warnWithHint(failure)
		}
	}

	if isCoded && isText && (explainsUntraced || coded.code == exitNoTranscript) {
		return exitStatus(coded.code)
	}
	return err
}

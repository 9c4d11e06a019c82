package main

import (
	"fmt"
	"slices"

	"provenance/internal/base/hint"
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

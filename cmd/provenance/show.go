package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"provenance/internal/base/hint"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

func init() { commands = append(commands, newShowCommand) }

func newShowCommand(app *app) *cobra.Command {
	var output output
	cmd := &cobra.Command{
		Use:        "show [REV | A..B]",
		GroupID:    groupInvestigate,
		SuggestFor: []string{"review"},
		Short:      "Show the session behind a commit, or review a range of commits",
		Long: `Show which session made a commit, what it was asked, which subagent did the work, and which checks
ran before the commit. REV defaults to HEAD.

A range, or a merge that names no session, is shown as a review. It starts with the risks, such as
checks that failed or never ran and tests that were deleted or skipped. Then it lists the commits
and their sessions.

It exits with 3 if no commit is traced, and with 4 if no transcript is available.`,
		Example: `  provenance show
  provenance show origin/main..HEAD
  provenance show origin/main..HEAD --format markdown
  provenance show HEAD~2 --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits),
		RunE: func(cmd *cobra.Command, args []string) error {
			resolver, err := app.request(cmd.Context())
			if err != nil {
				return err
			}
			revision := append(args, "HEAD")[0]
			answer, err := resolver.Resolve(cmd.Context(), revision)
			if err != nil {
				return err
			}
			warnOfDamage(answer)

			if err := output.writeCommits(cmd.Context(), app, resolver, revision, answer); err != nil {
				return err
			}
			return statusAfter(answer, output.isText(), !view.IsReview(revision, answer))
		},
	}
	output.addFlags(cmd)
	app.addNoFetchFlag(cmd)
	return cmd
}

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
		return codedError{exitNoSession, hint.Wrap(errors.New("the range is empty"), "write it as OLDER..NEWER")}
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

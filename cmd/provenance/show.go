package main

import (
	"github.com/spf13/cobra"

	"provenance/internal/ui/view"
)

func init() { commands = append(commands, newShowCommand) }

func newShowCommand(app *app) *cobra.Command {
	var output output
	cmd := &cobra.Command{
		Use:        "show [REV | A..B]",
		GroupID:    groupInvestigate,
		SuggestFor: []string{"review"},
		Short:      "Show the session behind a commit, or review a range of commits",
		Long: `Show which session made a commit, what it was asked, and which checks ran. REV defaults to HEAD.
A range, or a merge that names no session, is shown as a review that starts with the risks.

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

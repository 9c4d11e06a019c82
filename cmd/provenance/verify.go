package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"provenance/internal/diagnose/triage"
	"provenance/internal/git"
	"provenance/internal/history/verify"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newVerifyCommand) }

func newVerifyCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "verify [A..B]",
		GroupID: groupIntegrate,
		Short:   "Fail if an agent's commit cannot be traced from this clone",
		Long: `Name each commit that an agent made or co-authored but whose transcript is not available from this
clone, and say what its author should run. A commit with no sign of an agent passes.

The range defaults to the CI job's pull request or push, or else to the unpushed commits. The
command exits with 1 if a commit does not pass or a search failed.`,
		Example: `  provenance verify
  provenance verify origin/main..HEAD --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits),
		RunE: func(cmd *cobra.Command, _ []string) error {
			answer, err := app.verify(cmd.Context(), cmd.Flags().Arg(0))
			if err != nil {
				return err
			}

			err = printJSONOrText(asJSON, answer, func(p *report.Printer) { p.Verification(answer) })

			// Even a reader that left early must not turn a failed check into a pass.
			if !answer.OK {
				return exitStatus(exitFailed)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	app.addNoFetchFlag(cmd)
	return cmd
}

func (a *app) verify(ctx context.Context, argument string) (verify.Report, error) {
	history := git.NewHistory(a.repo.Dir, a.noFetch)
	defer history.Close()

	chosen, err := triage.JobRange(ctx, history, argument)
	if errors.Is(err, triage.ErrEmptyRange) {
		return verify.Report{OK: true, Range: cmp.Or(chosen.Name, argument), Commits: []verify.Commit{}}, nil
	}
	if err != nil {
		return verify.Report{}, err
	}

	r, err := a.request(ctx)
	if err != nil {
		return verify.Report{}, err
	}
	return r.Verify(ctx, history, chosen)
}

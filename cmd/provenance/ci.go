package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"provenance/internal/base/files"
	"provenance/internal/diagnose/forge"
	"provenance/internal/diagnose/triage"
	"provenance/internal/git"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newCICommand) }

func newCICommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ci",
		GroupID: groupIntegrate,
		Short:   "The parts of the GitHub action, for jobs of your own",
		Example: `  provenance show "$(provenance ci range)" --public --format markdown >review.md
  provenance ci comment review.md`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newCIRangeCommand(app), newCICommentCommand())
	return cmd
}

func newCIRangeCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "range",
		Short: "Print the range of the job's pull request or push, or else of the unpushed commits",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			history := git.NewHistory(app.repo.Dir, false)
			defer history.Close()

			chosen, err := triage.JobRange(cmd.Context(), history, "")
			if err != nil {
				return err
			}
			_, err = fmt.Println(chosen.Revision())
			return err
		},
	}
}

func newCICommentCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "comment FILE",
		Short: "Keep one comment on the job's pull request, with the Markdown of FILE",
		Long: `Write the comment, or replace the text of the one that an earlier run wrote. The file is sent as it is.
It works in GitHub and Gitea Actions, with the token in GITHUB_TOKEN. In a job for a push it does nothing.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			markdown, err := files.Read(args[0])
			if err != nil {
				return err
			}
			if strings.TrimSpace(string(markdown)) == "" {
				return fmt.Errorf("%s is empty", args[0])
			}

			var address string
			request, err := forge.OfJob()
			if err == nil {
				address, err = request.KeepComment(cmd.Context(), string(markdown))
			}
			if errors.Is(err, forge.ErrNoPullRequest) {
				remark("provenance: no comment is written, since", err)
				return nil
			}
			if err != nil {
				return err
			}
			_, err = fmt.Println(report.Line(address))
			return err
		},
	}
}

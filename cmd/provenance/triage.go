package main

import (
	"github.com/spf13/cobra"

	"provenance/internal/base/hint"
)

func init() { commands = append(commands, newTriageCommand) }

func newTriageCommand(app *app) *cobra.Command {
	var output output
	var subject subjectFlags
	cmd := &cobra.Command{
		Use:     "triage [A..B] (--ci [RUN] | --log FILE)",
		GroupID: groupInvestigate,
		Short:   "Find the commit, and the agent's edit, behind a failed CI run or log",
		Long: `Read the failures in a CI log or a JUnit file, and rank the commits of a range by what ties
them to those failures. For an agent's commit, name the edit, its prompt and the checks after it.
No model is used, and none of the project's code is run.

--ci takes the current branch's latest failed run, or the run with the id or address that follows it.
GitHub is asked through your own gh, GitLab through glab, and Gitea through its API. The range then
starts at the last run that passed, or else where the branch does.

Otherwise the range is the CI job's pull request or push, or else the unpushed commits. Earlier
commits are added if the failures point to one of them.

Exits with 3 if no commit has a session, and with 4 if no session's transcript can be had.`,
		Example: `  provenance triage --ci
  provenance triage --ci https://github.com/OWNER/REPO/actions/runs/42
  provenance triage origin/main..HEAD --log ci.log
  go test ./... 2>&1 | provenance triage --log -
  provenance triage --log unit.xml --log lint.log --json`,
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: completeFirst(app.completeCommits),
		RunE: func(cmd *cobra.Command, args []string) error {
			if subject.run == "" && len(subject.logs) == 0 {
				return hint.Wrap(usagef("no failure to explain"), "add --ci for the latest failed run, or --log FILE")
			}
			request, err := subject.request(app, args)
			if err != nil {
				return err
			}
			r, err := app.request(cmd.Context())
			if err != nil {
				return err
			}

			answer, err := r.Triage(cmd.Context(), request)
			if err != nil {
				return err
			}
			for _, warning := range answer.Warnings {
				warn(warning)
			}
			warnOfDamage(answer.Traced)

			if err := output.writeTriage(cmd.Context(), app, answer); err != nil {
				return err
			}
			return statusAfter(answer.Traced, output.isText(), false)
		},
	}
	subject.addFlags(cmd, "read failures from `FILE`, or from standard input for -; may be repeated")
	output.addFlags(cmd)
	app.addNoFetchFlag(cmd)
	return cmd
}

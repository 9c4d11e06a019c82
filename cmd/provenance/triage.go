package main

import (
	"os"

	"github.com/spf13/cobra"

	"provenance/internal/base/hint"
	"provenance/internal/diagnose/triage"
)

func init() { commands = append(commands, newTriageCommand) }

func newTriageCommand(app *app) *cobra.Command {
	var output output
	var logs []string
	cmd := &cobra.Command{
		Use:     "triage [A..B] --log FILE",
		GroupID: groupInvestigate,
		Short:   "Find the commit, and the agent's edit, behind a failing log",
		Long: `Read the failures in a CI log or a JUnit file, and rank the commits of a range by what ties
them to those failures. For an agent's commit, name the edit, its prompt and the checks after it.
No model is used, and none of the project's code is run.

The range defaults to the CI job's pull request or push, or else to the unpushed commits.

Exits with 3 if no commit has a session, and with 4 if no session's transcript can be had.`,
		Example: `  provenance triage origin/main..HEAD --log ci.log
  go test ./... 2>&1 | provenance triage --log -
  provenance triage --log unit.xml --log lint.log --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits),
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := app.triageRequest(args, logs)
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
	cmd.Flags().StringArrayVar(&logs, "log", nil,
		"read failures from `FILE`, or from standard input for -; may be repeated")
	cobra.CheckErr(cmd.MarkFlagRequired("log"))
	output.addFlags(cmd)
	app.addNoFetchFlag(cmd)
	return cmd
}

// triageRequest takes the argument, if there is one, and the values of --log.
func (a *app) triageRequest(args, logs []string) (triage.Request, error) {
	var request triage.Request
	if len(args) > 0 {
		request.Range = args[0]
	}

	for _, name := range logs {
		log, err := a.openLog(name)
		if err != nil {
			return triage.Request{}, err
		}
		request.Logs = append(request.Logs, log)
	}
	return request, nil
}

func (a *app) openLog(name string) (triage.Log, error) {
	if name == "-" && isTerminal(os.Stdin) {
		err := usagef("--log -: standard input is a terminal")
		return triage.Log{}, hint.Wrap(err, "pipe the log in, or name its file")
	}
	if name == "-" {
		return triage.Log{Name: "standard input", Reader: os.Stdin}, nil
	}

	file, err := os.Open(name)
	if err != nil {
		return triage.Log{}, hint.Wrap(err, "--log takes a job's output or a JUnit file, or - for standard input")
	}
	a.closers = append(a.closers, file.Close)
	return triage.Log{Name: name, Reader: file}, nil
}

package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"provenance/internal/report"
	"provenance/internal/triage"
)

func init() { commands = append(commands, newBlameCommand) }

func newBlameCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "blame FILE:LINE",
		GroupID: groupInvestigate,
		Short:   "Show the commit, session, edit and prompt behind a line",
		Long: `Show which commit wrote a line, which session and step made the edit, and what it had been asked.

Exits with 3 if the commit has no session, and with 4 if no session's transcript can be had.`,
		Example: `  provenance blame tax/round.go:12`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := app.resolver(cmd.Context())
			if err != nil {
				return err
			}
			answer, err := triage.Blame(cmd.Context(), r, args[0])
			if errors.Is(err, triage.ErrNoPlace) {
				return usageError{err}
			}
			if err != nil {
				return err
			}
			sessions := answer.Traced
			warnOfDamage(sessions)
			if asJSON {
				err = report.JSON(os.Stdout, answer, true)
			} else {
				err = printText(func(p *report.Printer) { p.Blame(answer) })
			}
			if err != nil {
				return err
			}
			return statusAfter(sessions, !asJSON, false)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	app.addNoFetchFlag(cmd)
	return cmd
}

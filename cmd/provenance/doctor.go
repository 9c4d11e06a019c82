package main

import (
	"github.com/spf13/cobra"

	"provenance/internal/service/doctor"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newDoctorCommand) }

func newDoctorCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:        "doctor",
		GroupID:    groupSetUp,
		SuggestFor: []string{"status", "check"},
		Short:      "Check the setup, and say how to fix each problem",
		Long: `Check the hooks, each agent's extension, skill and sessions, and the trailers of recent commits.
Doctor changes nothing, runs none of your own hooks, and uses no network. It exits with 1 on a fault.`,
		Example: `  provenance doctor
  provenance doctor --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			answer, err := doctor.Run(cmd.Context(), app.service(cmd.Context()), fullInstallation())
			if err != nil {
				return err
			}

			err = printJSONOrText(asJSON, answer, func(p *report.Printer) { p.Findings(answer.Checks) })
			if !answer.OK {
				return exitStatus(exitFailed)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

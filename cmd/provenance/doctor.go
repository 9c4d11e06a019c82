package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"provenance/internal/setup"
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
		Long: `Check that the hooks run, that each agent's extension and skill are current, that its sessions can
be read, and that recent commits lead to their transcripts. Doctor changes nothing, runs none of
your own hooks, and uses no network. It exits with 1 on a fault, and with 0 if there are only
warnings.`,
		Example: `  provenance doctor
  provenance doctor --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings, err := app.diagnose(cmd.Context())
			if err != nil {
				return err
			}
			return printFindings(findings, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// printFindings fails the command if any is a fault.
func printFindings(findings []setup.Finding, asJSON bool) error {
	isFault := func(finding setup.Finding) bool { return finding.Status == setup.Fault }
	answer := struct {
		OK     bool            `json:"ok"`
		Checks []setup.Finding `json:"checks"`
	}{!slices.ContainsFunc(findings, isFault), findings}

	err := printJSONOrText(asJSON, answer, func(p *report.Printer) { p.Findings(findings) })
	if err == nil && !answer.OK {
		return exitStatus(exitFailed)
	}
	return err
}

func (a *app) diagnose(ctx context.Context) ([]setup.Finding, error) {
	installed, err := fullInstallation().Check(ctx)
	if err != nil {
		return nil, err
	}
	agents, err := a.service(ctx).Agents()
	if err != nil {
		return nil, err
	}

	trailers, err := a.checkTrailers(ctx)
	if err != nil {
		trailers = []setup.Finding{{
			Check: "trailer", Subject: "recent", Status: setup.Fault,
			Detail: err.Error(), Fix: "run 'provenance show' to see more",
		}}
	}

	expiring, err := a.checkExpiry(ctx, agents)
	if err != nil {
		expiring = []setup.Finding{{
			Check: "expiry", Subject: "any agent", Status: setup.Warning,
			Detail: "not known: " + err.Error(), Fix: "run 'provenance archive' to be safe",
		}}
	}
	return slices.Concat(
		installed, a.checkSharing(ctx), checkStores(agents), a.checkFormats(ctx), expiring, trailers,
	), ctx.Err()
}

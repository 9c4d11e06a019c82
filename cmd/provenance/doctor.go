package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"provenance/agent"
	"provenance/internal/report"
	"provenance/internal/setup"
)

func init() { commands = append(commands, newDoctorCommand) }

func newDoctorCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "doctor",
		GroupID: groupSetUp,
		Short:   "Check that commits are stamped and can be traced",
		Long: `Check that the hooks really run, that each agent's extension is present, current and not hidden,
which stores of sessions there are, whether recent trailers lead to a transcript, and whether sessions
that commits name are about to expire.
Each problem comes with its cure. Exits with 1 on a fault, and with 0 on warnings alone.`,
		Example: `  provenance doctor
  provenance doctor --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings, err := app.diagnose(cmd.Context())
			if err != nil {
				return err
			}
			healthy := !slices.ContainsFunc(findings, func(finding setup.Finding) bool { return finding.Status == setup.Fault })
			if asJSON {
				err = report.JSON(os.Stdout, struct {
					OK     bool            `json:"ok"`
					Checks []setup.Finding `json:"checks"`
				}{healthy, findings}, true)
			} else {
				err = printText(func(p *report.Printer) { p.Findings(findings) })
			}
			if err == nil && !healthy {
				return exitStatus(exitFailed)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) diagnose(ctx context.Context) ([]setup.Finding, error) {
	installed, err := setup.Installation{Agents: hookAgents()}.Check(ctx)
	if err != nil {
		return nil, err
	}
	agents, err := a.agents(ctx)
	if err != nil {
		return nil, err
	}
	trailers, err := a.checkTrailers(ctx)
	if err != nil {
		trailers = []setup.Finding{{Check: "trailer", Subject: "recent", Status: setup.Fault, Detail: err.Error(), Cure: "run 'provenance show' to see more"}}
	}

	expiring, err := a.checkExpiry(ctx, agents)
	if err != nil {
		expiring = []setup.Finding{{
			Check: "expiry", Subject: "any agent", Status: setup.Warning,
			Detail: "not known: " + err.Error(), Cure: "run 'provenance archive' to be safe",
		}}
	}
	return slices.Concat(installed, a.checkProposal(ctx), checkStores(agents), expiring, trailers), ctx.Err()
}

const storeCure = "if transcripts are kept elsewhere, name the place with 'git config --global --add provenance.store DIR'"

func checkStores(agents []agent.Agent) []setup.Finding {
	var findings []setup.Finding
	for _, known := range agents {
		stores := known.Stores()
		for _, store := range stores {
			finding := setup.Finding{Check: "store", Subject: known.Name(), Status: setup.OK, Detail: store}
			if file, err := os.Open(store); err != nil {
				finding.Status, finding.Detail, finding.Cure = setup.Fault, err.Error(), "make it readable for this user"
			} else {
				file.Close()
			}
			findings = append(findings, finding)
		}
		if unstamped, ok := known.(agent.Unstamped); ok && len(stores) > 0 {
			findings = append(findings, setup.Finding{
				Check: "trailer", Subject: known.Name(), Status: setup.Warning, Detail: unstamped.WhyUnstamped(),
				Cure: "to trace them elsewhere, run 'provenance share enable', and push from your own terminal",
			})
		}
		if retention := known.Retention(); retention != "" && len(stores) > 0 {
			findings = append(findings, setup.Finding{Check: "retention", Subject: known.Name(), Status: setup.Warning, Detail: retention,
				Cure: "lengthen that time, or keep copies with 'provenance archive' or 'provenance share enable'"})
		}
	}
	if len(findings) == 0 {
		return []setup.Finding{{Check: "store", Subject: "any agent", Status: setup.Warning, Detail: "no sessions on this machine yet", Cure: storeCure}}
	}
	return findings
}

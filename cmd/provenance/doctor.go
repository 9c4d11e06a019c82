package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"provenance/agent"
	"provenance/hook"
	"provenance/internal/report"
)

func init() { commands = append(commands, newDoctorCommand) }

func newDoctorCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "doctor",
		GroupID: groupSetUp,
		Short:   "Check that commits are stamped and can be traced",
		Long: `Check that the hooks really run, that each agent's extension is present, current and not hidden,
which stores of sessions there are, and whether recent trailers lead to a transcript.
Each problem comes with its cure. Exits with 1 on a fault, and with 0 on warnings alone.`,
		Example: `  provenance doctor
  provenance doctor --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings, err := app.diagnose(cmd.Context())
			if err != nil {
				return err
			}
			healthy := !slices.ContainsFunc(findings, func(finding hook.Finding) bool { return finding.Status == hook.Fault })
			if asJSON {
				err = report.JSON(os.Stdout, struct {
					OK     bool           `json:"ok"`
					Checks []hook.Finding `json:"checks"`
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

func (a *app) diagnose(ctx context.Context) ([]hook.Finding, error) {
	setup, err := hook.Setup{Agents: hookAgents()}.Check(ctx)
	if err != nil {
		return nil, err
	}
	agents, err := a.agents(ctx)
	if err != nil {
		return nil, err
	}
	trailers, err := a.checkTrailers(ctx)
	if err != nil {
		trailers = []hook.Finding{{Check: "trailer", Subject: "recent", Status: hook.Fault, Detail: err.Error(), Cure: "run 'provenance show' to see more"}}
	}
	return slices.Concat(setup, checkStores(agents), trailers), ctx.Err()
}

const storeCure = "if transcripts are kept elsewhere, name the place with 'git config --global --add provenance.store DIR'"

func checkStores(agents []agent.Agent) []hook.Finding {
	var findings []hook.Finding
	for _, known := range agents {
		stores := known.Stores()
		for _, store := range stores {
			finding := hook.Finding{Check: "store", Subject: known.Name(), Status: hook.OK, Detail: store}
			if file, err := os.Open(store); err != nil {
				finding.Status, finding.Detail, finding.Cure = hook.Fault, err.Error(), "make it readable for this user"
			} else {
				file.Close()
			}
			findings = append(findings, finding)
		}
		if retention := known.Retention(); retention != "" && len(stores) > 0 {
			findings = append(findings, hook.Finding{Check: "retention", Subject: known.Name(), Status: hook.Warning, Detail: retention,
				Cure: "lengthen that time, or run 'provenance share enable': a snapshot keeps 'show' working"})
		}
	}
	if len(findings) == 0 {
		return []hook.Finding{{Check: "store", Subject: "any agent", Status: hook.Warning, Detail: "no sessions on this machine yet", Cure: storeCure}}
	}
	return findings
}

package main

import (
	"context"

	"github.com/spf13/cobra"

	"provenance/internal/setup"
	"provenance/internal/share"
	"provenance/internal/ui/report"
)

func newShareEnableCommand(app *app) *cobra.Command {
	var remote string
	var recipients []string
	cmd := &cobra.Command{
		Use:   "enable",
		Short: "Let 'git push' publish the sessions of the commits that it pushes",
		Long: `Turn sharing on for this repository, and fix the one remote that snapshots go to.
Run again, it changes only what a flag names.`,
		Example: `  provenance share enable
  provenance share enable --remote private
  provenance share enable --recipient "$(age-keygen -y ci.key)"`,
		Args: cobra.NoArgs,
		RunE: app.withSharer(func(ctx context.Context, sharer *share.Sharer, _ []string) error {
			if err := sharer.Enable(ctx, remote, recipients); err != nil {
				return err
			}

			// New clones must not go back to a remote, or to plain text, that the user has just left.
			if remote != "" || len(recipients) > 0 {
				if _, err := sharer.WithdrawFromNewClones(ctx); err != nil {
					return err
				}
			}

			err := printText(func(p *report.Printer) { p.SharingEnabled(sharer.Terms(), sharer.IsSeparate(ctx)) })
			if err != nil {
				return err
			}
			return warnOfMissingPushHook(ctx)
		}),
	}
	cmd.Flags().StringVar(&remote, "remote", "", "publish to `REMOTE`, a name or a URL, and not to the default remote")
	cmd.Flags().StringArrayVar(&recipients, "recipient", nil,
		"encrypt for the age public key `AGE_KEY`; may be repeated")

	// An empty variable in a script must not mean the public remote.
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if isGivenEmpty(cmd, "remote") {
			return invalidFlag(cmd, "remote", "a name or a URL")
		}
		return nil
	}
	return cmd
}

func warnOfMissingPushHook(ctx context.Context) error {
	findings, err := setup.Installation{}.Check(ctx)
	for _, finding := range findings {
		if finding.Subject == "pre-push" && finding.Status != setup.OK {
			warn("'git push' will publish nothing yet: pre-push hook: " + finding.Detail + "; " + finding.Cure)
		}
	}
	return err
}

func newShareDisableCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "disable",
		Short: "Stop publishing; what is published stays",
		Args:  cobra.NoArgs,
		RunE: app.withSharer(func(ctx context.Context, sharer *share.Sharer, _ []string) error {
			if err := sharer.Disable(ctx); err != nil {
				return err
			}
			if _, err := sharer.WithdrawFromNewClones(ctx); err != nil {
				return err
			}
			return say("Sharing is off. What is published stays; 'provenance share forget ID' withdraws a session.")
		}),
	}
}

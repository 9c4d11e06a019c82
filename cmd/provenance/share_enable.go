package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"provenance/internal/report"
	"provenance/internal/setup"
	"provenance/internal/share"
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
			if err := printText(func(p *report.Printer) { p.SharingEnabled(sharer.Terms(), sharer.IsSeparate(ctx)) }); err != nil {
				return err
			}
			return warnOfMissingPushHook(ctx)
		}),
	}
	cmd.Flags().StringVar(&remote, "remote", "", "publish to `REMOTE`, a name or a URL, and not to the default remote")
	cmd.Flags().StringArrayVar(&recipients, "recipient", nil, "encrypt for the age public key `AGE_KEY`; may be repeated")
	// An empty variable in a script must not mean the public remote.
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flag("remote").Changed && remote == "" {
			return usagef("--remote is empty")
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
			_, err := fmt.Println("Sharing is off. What is published stays; 'provenance share forget ID' withdraws a session.")
			return err
		}),
	}
}

func newShareStatusCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Say where sessions go, and which are unpublished",
		Long: fmt.Sprintf(`Compare the remote with this machine's sessions that the last %d stamped commits of HEAD name,
and with those that an earlier push left waiting.`, share.RecentCommits),
		Args: cobra.NoArgs,
		RunE: app.withSharer(func(ctx context.Context, sharer *share.Sharer, _ []string) error {
			if err := printText(func(p *report.Printer) { p.Sharing(sharer.Terms()) }); err != nil || !sharer.Enabled() {
				return err
			}
			if err := warnOfMissingPushHook(ctx); err != nil {
				return err
			}
			wants, err := sharer.Recent(ctx)
			if err != nil {
				return err
			}
			outcomes, err := sharer.Preview(ctx, wants, func([]byte) error { return nil })
			if err != nil {
				return fmt.Errorf("what is unpublished is not known: %w", err)
			}
			return printText(func(p *report.Printer) { p.Unpublished(outcomes) })
		}),
	}
}

package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"provenance/internal/service"
	"provenance/internal/share/publish"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newShareCommand) }

func newShareCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "share",
		GroupID: groupManage,
		Short:   "Manage the redacted sessions that CI and teammates can read",
		Long: `Publish redacted snapshots of sessions to a git remote, where every clone can find them. Nothing
leaves this machine until you turn sharing on with 'provenance setup --share', or accept a
repository's proposal in 'provenance setup'.`,
		Example: `  provenance share preview
  provenance share status
  provenance share push origin/main..HEAD`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		newShareEnableCommand(app), newShareDisableCommand(app), newShareStatusCommand(app),
		newSharePreviewCommand(app), newSharePushCommand(app), newShareForgetCommand(app), newSharePruneCommand(app),
	)
	return cmd
}

func (a *app) sharer(ctx context.Context) (*publish.Sharer, error) {
	sharer, err := publish.Open(ctx, a.repo)
	if err != nil {
		return nil, err
	}
	sharer.Prompts = prompts()
	sharer.ActivityCache = service.CacheDir()
	sharer.Store, err = a.service(ctx).Store()
	return sharer, err
}

// withSharer makes a command's RunE.
func (a *app) withSharer(
	run func(ctx context.Context, sharer *publish.Sharer, args []string) error,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a.adoptAccepted(cmd.Context())
		sharer, err := a.sharer(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), sharer, args)
	}
}

func tellOfHeld(held []publish.Candidate) {
	const most = 3
	for _, candidate := range held[:min(len(held), most)] {
		remarkf("provenance: session %s is not shared, since %s; to publish it now, run: %s",
			report.Line(candidate.Root.ID), report.Line(candidate.Held), report.PushCommand(candidate))
	}
	if len(held) > most {
		remarkf("provenance: %d more are not shared either; see 'provenance share status'", len(held)-most)
	}
}

// firstFailure returns the error of the first tree that failed, and counts the others.
func firstFailure(outcomes []*publish.Outcome) error {
	var failures []error
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			failures = append(failures, fmt.Errorf("session %s: %w", outcome.Root.ID, outcome.Err))
		}
	}

	switch len(failures) {
	case 0:
		return nil
	case 1:
		return failures[0]
	default:
		return fmt.Errorf("%w (and %d more)", failures[0], len(failures)-1)
	}
}

package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"provenance/internal/share/publish"
	"provenance/internal/ui/report"
)

func newShareStatusCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Say where sessions go, and which are unpublished",
		Long: fmt.Sprintf(`Compare the remote with this machine's sessions that are behind the last %d commits of HEAD,
and with those that an earlier push left waiting.`, publish.RecentCommits),
		Args: cobra.NoArgs,
		RunE: app.withSharer(func(ctx context.Context, sharer *publish.Sharer, _ []string) error {
			err := printText(func(p *report.Printer) { p.Sharing(sharer.Terms()) })
			if err != nil || !sharer.Enabled() {
				return err
			}
			if err := warnOfMissingPushHook(ctx); err != nil {
				return err
			}

			if err := sharer.CheckReaders(ctx); err != nil {
				warnWithHint(err)
			}

			candidates, err := sharer.Recent(ctx)
			if err != nil {
				return err
			}
			outcomes, err := sharer.Preview(ctx, candidates, func([]byte) error { return nil })
			if err != nil {
				return fmt.Errorf("what is unpublished is not known: %w", err)
			}
			return printText(func(p *report.Printer) { p.Unpublished(outcomes) })
		}),
	}
}

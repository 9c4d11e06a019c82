package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"

	json "github.com/go-json-experiment/json/v1"
	"github.com/spf13/cobra"

	"provenance/internal/share/publish"
	"provenance/internal/ui/report"
)

func newSharePushCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "push [RANGE | ID]",
		Short: "Publish sessions by hand",
		Long: `Publish what is new in sessions and their subagents. A commit or a range selects the sessions that
made it or wrote its lines, up to the last commit. An id selects that session's tree up to its last
commit, or all of it if no commit names it.

Without an argument, it publishes what a 'git push' of this branch would, and the sessions of HEAD
that ran here.`,
		Example: `  provenance share push
  provenance share push origin/main..HEAD
  provenance share push dc70e8a0`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits, app.completeSessions),
		RunE: app.withSharer(func(ctx context.Context, sharer *publish.Sharer, args []string) error {
			candidates, err := selectCandidates(ctx, sharer, args)
			if err != nil {
				return err
			}
			outcomes, err := sharer.Publish(ctx, candidates)
			if err != nil {
				return err
			}

			tellOfOutcomes(outcomes)
			err = printText(func(p *report.Printer) { p.Published(outcomes, sharer.Terms()) })
			return cmp.Or(err, firstFailure(outcomes))
		}),
	}
}

func newSharePreviewCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "preview [RANGE | ID]",
		Short: "Print exactly what 'share push' would send",
		Long: `Print the files that 'provenance share push' would add with the same argument, as JSON lines, before
any encryption. While sharing is off, no remote is asked and everything counts as new.`,
		Example: `  provenance share preview | less
  provenance share preview origin/main..HEAD | jq -r '.output // empty'`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits, app.completeSessions),
		RunE: app.withSharer(func(ctx context.Context, sharer *publish.Sharer, args []string) error {
			candidates, err := selectCandidates(ctx, sharer, args)
			if err != nil {
				return err
			}

			out := bufio.NewWriter(os.Stdout)
			outcomes, err := sharer.Preview(ctx, candidates, func(text []byte) error {
				for line := range bytes.Lines(text) {
					if err := report.JSON(out, json.RawMessage(line), false); err != nil {
						return err
					}
				}
				return nil
			})
			if err := cmp.Or(err, out.Flush()); err != nil {
				return err
			}

			tellOfOutcomes(outcomes)
			remarkf("provenance: %s would leave; nothing was sent", report.Added(publish.Total(outcomes)))
			return firstFailure(outcomes)
		}),
	}
}

func selectCandidates(ctx context.Context, sharer *publish.Sharer, args []string) ([]publish.Candidate, error) {
	if len(args) > 0 {
		return sharer.Named(ctx, args[0])
	}

	candidates, err := sharer.Current(ctx)
	candidates, held := publish.SplitHeld(candidates)
	tellOfHeld(held)
	return candidates, err
}

func tellOfOutcomes(outcomes []*publish.Outcome) {
	for _, outcome := range outcomes {
		if warning := outcome.Warning(); warning != nil {
			warnWithHint(warning)
		}
		if outcome.Unread != nil {
			warn(fmt.Errorf("the rest of a transcript is left out: %w", outcome.Unread))
		}
	}
}

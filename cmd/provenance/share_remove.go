package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"provenance/internal/share/publish"
	"provenance/internal/ui/report"
)

func newShareForgetCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "forget ID",
		Short: "Withdraw a session from the remote permanently",
		Long: `Replace the snapshot of a session, its root and their subagents with a tombstone, so that no clone
publishes them again. The host may keep the old objects, so rotate any secret that was in them.`,
		Example:           `  provenance share forget dc70e8a0`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFirst(app.completeSessions),
		RunE: app.withSharer(func(ctx context.Context, sharer *publish.Sharer, args []string) error {
			tombstone, err := sharer.Forget(ctx, args[0])
			if err != nil {
				return err
			}

			if !tombstone.Replaced {
				warn(tombstone.Remote + " had no snapshot of this session; " +
					"if one was published, check the id and the remote")
			}
			return say(fmt.Sprintf(
				"Session %s and its subagents are forgotten on %s, and no clone will publish them again.\n"+
					"The host may keep the old objects, and others may have fetched them: "+
					"rotate any secret that leaked.",
				tombstone.Root, report.Line(tombstone.Remote)))
		}),
	}
}

func newSharePruneCommand(app *app) *cobra.Command {
	var olderThan snapshotAge
	cmd := &cobra.Command{
		Use:   "prune --older-than AGE",
		Short: "Delete old snapshots from the remote",
		Long: `Delete everyone's snapshots that have not changed for some time, and keep the tombstones. Every push
lists all of a remote's refs, so prune now and then to keep pushes fast.`,
		Example: `  provenance share prune --older-than 90d`,
		Args:    cobra.NoArgs,
		RunE: app.withSharer(func(ctx context.Context, sharer *publish.Sharer, _ []string) error {
			deleted, remote, err := sharer.Prune(ctx, time.Now().Add(-olderThan.Duration))
			if err != nil && len(deleted) == 0 {
				return err
			}
			return cmp.Or(printText(func(p *report.Printer) { p.Pruned(deleted, remote) }), err)
		}),
	}
	cmd.Flags().TextVar(&olderThan, "older-than", snapshotAge{}, "delete snapshots older than `AGE`, such as 36h, 90d or 12w")
	cobra.CheckErr(cmd.MarkFlagRequired("older-than"))
	return cmd
}

// snapshotAge is a duration in the units in which snapshots grow old. It has no "m", which could be minutes or months.
type snapshotAge struct{ time.Duration }

func (snapshotAge) MarshalText() ([]byte, error) { return nil, nil }

func (a *snapshotAge) UnmarshalText(text []byte) error {
	// 13 bits of weeks are 157 years, which a Duration can hold.
	const countBits = 13

	last := max(len(text)-1, 0)
	hours := map[string]uint64{"h": 1, "d": 24, "w": 7 * 24}[string(text[last:])]
	count, err := strconv.ParseUint(string(text[:last]), 10, countBits)
	if err != nil || hours == 0 {
		return fmt.Errorf("want a number up to %d and h, d or w, as in 90d", 1<<countBits-1)
	}
	a.Duration = time.Duration(count*hours) * time.Hour
	return nil
}

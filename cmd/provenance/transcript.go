package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"provenance/internal/report"
	"provenance/resolver"
)

func init() { commands = append(commands, newTranscriptCommand) }

func newTranscriptCommand(app *app) *cobra.Command {
	var asJSON, full bool
	cmd := &cobra.Command{
		Use:     "transcript <ID | REV>",
		GroupID: groupInvestigate,
		Short:   "Read a session, or the stretch that led to a commit",
		Long: `Read a session at any depth. An id may be shortened to any unique prefix or suffix.

For a commit, this prints what led to it: from the first request behind its edits to the commit.`,
		Example: `  provenance transcript HEAD
  provenance transcript dc70e8a0 --full
  provenance transcript HEAD --json | jq 'select(.failed)'`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits, app.completeSessions),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := app.findTarget(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return writeEventsAsJSON(cmd.Context(), target)
			}
			return app.page(cmd.Context(), func(w io.Writer) error { return writeEventsAsText(cmd.Context(), w, target, full) })
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print every event of the session, one a line")
	cmd.Flags().BoolVar(&full, "full", false, "print the whole session, with long outputs uncut")
	app.addNoFetchFlag(cmd)
	return cmd
}

func writeEventsAsJSON(ctx context.Context, target target) error {
	out := bufio.NewWriter(os.Stdout)
	for event, err := range target.Store.Events(ctx, target.session.ID) {
		if err == nil {
			err = report.JSON(out, event, false)
		}
		if err != nil {
			return errors.Join(err, out.Flush())
		}
		// Flushing keeps the warning out of the middle of a line. If it fails, so does the next write.
		if event.Unreadable() && out.Flush() == nil {
			warn(event.Text)
		}
	}
	return out.Flush()
}

func writeEventsAsText(ctx context.Context, w io.Writer, target target, full bool) error {
	stretches := target.stretches
	if full || len(stretches) == 0 {
		stretches = []resolver.Stretch{{SessionID: target.session.ID, To: math.MaxInt64}}
	}

	printer := report.NewPrinter(w, stdoutTerminal())
	for i, stretch := range stretches {
		session, err := target.Store.Get(ctx, stretch.SessionID)
		if err != nil {
			return errors.Join(err, printer.Flush())
		}
		printer.TranscriptHeading(session, i > 0)

		for event, err := range target.Store.Events(ctx, session.ID) {
			if err == nil && stretch.From <= event.Seq && event.Seq <= stretch.To {
				err = printer.Event(event, full)
			}
			if err != nil {
				return errors.Join(err, printer.Flush())
			}
		}
	}
	return printer.Flush()
}

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"

	"github.com/spf13/cobra"

	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

func init() { commands = append(commands, newTranscriptCommand) }

// transcriptFlags choose the events to print, and their form.
type transcriptFlags struct {
	filter     view.StepFilter
	json, full bool
}

func newTranscriptCommand(app *app) *cobra.Command {
	var flags transcriptFlags
	cmd := &cobra.Command{
		Use:     "transcript <ID | REV>",
		GroupID: groupExplore,
		Short:   "Read a session, or the steps that led to a commit",
		Long: `Read a session or a subagent through git's pager. For a commit, print the steps from its first
request to the commit itself, unless you give --from, --to, --steps, --full or --json.`,
		Example: `  provenance transcript HEAD
  provenance transcript dc70e8a0 --prompts
  provenance transcript dc70e8a0 --from 120 --to 180
  provenance transcript dc70e8a0 --grep round.go
  provenance transcript HEAD --json | jq 'select(.failed)'`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits, app.completeSessions),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.validate(cmd); err != nil {
				return err
			}
			target, err := app.findTarget(cmd.Context(), args[0])
			if err != nil {
				return err
			}

			if flags.json {
				return flags.writeJSON(cmd.Context(), app, target)
			}
			return app.page(cmd.Context(), func(w io.Writer) error { return flags.writeText(cmd.Context(), app, w, target) })
		},
	}

	set := cmd.Flags()
	set.Int64Var(&flags.filter.From, "from", 0, "start at step `SEQ`")
	set.Int64Var(&flags.filter.To, "to", 0, "end with step `SEQ`")
	set.BoolVar(&flags.filter.Prompts, "prompts", false, "print only what the session was asked")
	set.Int64SliceVar(&flags.filter.Steps, "steps", nil, "print only the steps in `LIST`, such as 4,17,19")
	set.BoolVar(&flags.filter.Talk, "talk", false, "print only the conversation: prompts and replies")
	set.StringVar(&flags.filter.Text, "grep", "", "print only the steps that contain `TEXT`, in any letter case")
	set.BoolVar(&flags.json, "json", false, "print JSON, with one event on each line")
	set.BoolVar(&flags.full, "full", false, "print the whole session, with long outputs uncut")
	app.addNoFetchFlag(cmd)
	return cmd
}

func (f transcriptFlags) validate(cmd *cobra.Command) error {
	leastTo := max(f.filter.From, 1)
	switch {
	case f.filter.From < 0:
		return invalidFlag(cmd, "from", "0 or more")
	case cmd.Flag("to").Changed && f.filter.To < leastTo:
		return invalidFlag(cmd, "to", fmt.Sprint(leastTo, " or more"))
	case cmd.Flag("grep").Changed && f.filter.Text == "":
		return invalidFlag(cmd, "grep", "some text")
	}
	return nil
}

func (f transcriptFlags) writeJSON(ctx context.Context, app *app, target target) error {
	out := bufio.NewWriter(os.Stdout)
	for event, err := range f.filter.Apply(eventsForJobLog(ctx, app, target, target.session.ID)) {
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

func (f transcriptFlags) writeText(ctx context.Context, app *app, w io.Writer, target target) error {
	stretches := target.stretches
	if hasSteps := f.filter.From > 0 || f.filter.To > 0 || len(f.filter.Steps) > 0; hasSteps || f.full || len(stretches) == 0 {
		stretches = []resolver.Stretch{{SessionID: target.session.ID, From: f.filter.From, To: f.filter.To}}
	}

	printer := report.NewPrinter(w, stdoutTerminal())
	printer.Sought = f.filter.Text
	for i, stretch := range stretches {
		session, err := target.store.Get(ctx, stretch.SessionID)
		if err == nil {
			session, err = forJobLog(ctx, app, session)
		}
		if err != nil {
			return errors.Join(err, printer.Flush())
		}
		printer.TranscriptHeading(session, i > 0)

		filter := f.filter
		filter.From = stretch.From
		filter.To = stretch.To

		printed := 0
		for event, err := range filter.Apply(eventsForJobLog(ctx, app, target, session.ID)) {
			if err == nil {
				err = printer.Event(event, f.full)
			}
			if err != nil {
				return errors.Join(err, printer.Flush())
			}
			printed++
		}
		if printed == 0 && !reflect.ValueOf(f.filter).IsZero() {
			printer.NoSteps()
		}
	}
	return printer.Flush()
}

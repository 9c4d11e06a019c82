package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"provenance/internal/base/hint"
	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

func init() { commands = append(commands, newDiffCommand) }

func newDiffCommand(app *app) *cobra.Command {
	var change resolver.Change
	var output output
	var asPatch bool
	cmd := &cobra.Command{
		Use:     "diff [REV | A..B] [-- PATH...]",
		GroupID: groupInvestigate,
		Short:   "Show a change, grouped by the requests that led to it",
		Long: `Show each request with its reason and its hunks, and last the changes that no agent's edit explains.
The default is all uncommitted work. A range shows what B has changed since it diverged from A.

With --patch, it exits with 1 if the session's part cannot be separated, and with 3 if it is empty.`,
		Example: `  provenance diff
  provenance diff origin/main..HEAD --format markdown
  provenance diff HEAD --blame -- tax/
  provenance diff --session dc70e8a0 --patch | git apply --cached`,
		ValidArgsFunction: completeFirst(app.completeCommits),
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, change.Paths = args[:dash:dash], args[dash:]
			}
			change.Revision = append(args, "")[0]

			switch {
			case len(args) > 1:
				return hint.Wrap(usagef("diff takes one commit or range"), "write a range as A..B, and put paths after --")
			case change.Staged && len(args) > 0:
				return usagef("--staged takes no revision")
			case isGivenEmpty(cmd, "session"):
				return invalidFlag(cmd, "session", "a session's id")
			case asPatch && change.Session == "":
				return hint.Wrap(usagef("--patch needs --session"), "'provenance diff' shows each session's id above its hunks")
			}

			r, err := app.request(cmd.Context())
			switch {
			case err != nil:
				return err
			case asPatch:
				return forUnknownSession(writePatch(cmd.Context(), r, change))
			default:
				return forUnknownSession(output.writeDiff(cmd.Context(), app, r, change))
			}
		},
	}

	set := cmd.Flags()
	set.BoolVar(&change.Staged, "staged", false, "show only what is staged")
	set.StringVar(&change.Session, "session", "", "show only the lines of the session `ID` and, for a root, of its subagents")
	set.BoolVar(&asPatch, "patch", false, "print that session's part as a patch for git apply")
	set.BoolVar(&change.Blame, "blame", false, "say who had written the removed lines")
	output.addFlags(cmd)
	for _, other := range []string{"json", "format", "blame"} {
		cmd.MarkFlagsMutuallyExclusive("patch", other)
	}
	completeFlag(cmd, "session", completeFirst(app.completeSessions))
	app.addNoFetchFlag(cmd)
	return cmd
}

func writePatch(ctx context.Context, r *service.Request, change resolver.Change) error {
	patch, err := r.Patch(ctx, change)
	if err != nil {
		return err
	}
	if patch.Text == "" {
		return codedError{exitNoSession, errors.New("that session has no lines in this change")}
	}

	for _, warning := range patch.Warnings {
		warn(warning)
	}
	_, err = io.WriteString(os.Stdout, patch.Text)
	return err
}

func (o *output) writeDiff(ctx context.Context, app *app, r *service.Request, change resolver.Change) error {
	diff, err := r.Diff(ctx, change)
	if err != nil {
		return err
	}
	if o.public {
		diff = privacy.For(privacy.Public, diff)
	}
	warnOfMissing(diff.Commits)

	showsRest := change.Session == ""
	if o.json || o.isText() {
		if diff, err = forJobLog(ctx, app, diff); err != nil {
			return err
		}
	}

	switch {
	case o.json:
		err = report.JSON(os.Stdout, diff, true)
	case o.isText():
		err = app.page(ctx, func(w io.Writer) error {
			printer := report.NewPrinter(w, stdoutTerminal())
			printer.Diff(view.SectionsOf(diff, showsRest))
			return printer.Flush()
		})
	default:
		err = o.writeDocument(ctx, app, report.Changes{Diff: diff, ShowsRest: showsRest})
	}
	if err != nil {
		return err
	}
	return searchStatus(diff.Commits)
}

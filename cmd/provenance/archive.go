package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"provenance/agent"
	"provenance/internal/base/hint"
	"provenance/internal/session/archive"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newArchiveCommand) }

func newArchiveCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "archive",
		GroupID: groupManage,
		Short:   "Keep copies of transcripts, since some agents delete them",
		Long: `Copy the sessions that ran in this repository, and those that its commits name, to an archive on
this machine that only you can read. Every command reads the copy once the original is gone. A
second run copies only what is new.

After 'provenance setup', the sessions behind your commits are archived automatically.`,
		Example: `  provenance archive
  provenance archive --json
  provenance archive forget dc70e8a0`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := app.saveArchive(cmd.Context())
			if err != nil {
				return err
			}
			return printArchived(result, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.AddCommand(newArchiveForgetCommand(app))
	return cmd
}

func newArchiveForgetCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "forget ID",
		Short: "Delete a session's copy permanently",
		Long: `Delete the archive's copy of a session, its root and their subagents, and never copy them again. The
agent's own transcript stays. To withdraw a published snapshot, use 'provenance share forget'.`,
		Example:           `  provenance archive forget dc70e8a0`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFirst(app.completeSessions),
		RunE:              func(cmd *cobra.Command, args []string) error { return app.forgetCopy(cmd.Context(), args[0]) },
	}
}

func (a *app) forgetCopy(ctx context.Context, id string) error {
	store, err := a.service(ctx).Store()
	if err != nil {
		return err
	}
	if err := store.Refresh(ctx); err != nil {
		return err
	}
	session, err := store.Get(ctx, id)
	if err != nil {
		return hint.Wrap(err, "'provenance sessions' lists the sessions of this machine, also those that are only archived")
	}

	deleted, err := archive.Default().Forget(ctx, session.Agent, session.RootID)
	if err != nil {
		return err
	}
	if err := store.Refresh(ctx); err != nil {
		return err
	}

	if deleted == 0 {
		return say(fmt.Sprintf("The archive had no copy of session %s, and will make none.", session.RootID))
	}
	return say(fmt.Sprintf("The copy of session %s and its subagents is deleted, and none will be made again.", session.RootID))
}

func (a *app) saveArchive(ctx context.Context) (archive.Result, error) {
	agents, err := a.service(ctx).Agents()
	if err != nil {
		return archive.Result{}, err
	}
	store, err := a.service(ctx).Store()
	if err != nil {
		return archive.Result{}, err
	}
	if err := store.Refresh(ctx); err != nil {
		return archive.Result{}, err
	}

	roots, err := archive.RootsOf(ctx, a.repo, store)
	if err != nil {
		return archive.Result{}, err
	}
	return archive.Default().Save(ctx, archiveAgents(agents), roots)
}

func archiveAgents(agents []agent.Agent) (sources []archive.Agent) {
	for _, known := range agents {
		sources = append(sources, known)
	}
	return sources
}

func printArchived(result archive.Result, asJSON bool) error {
	for _, warning := range result.Warnings {
		warn(warning)
	}
	for _, failure := range result.Errors {
		warn("not archived: " + failure)
	}

	err := printJSONOrText(asJSON, result, func(p *report.Printer) { p.Archived(result) })
	if err == nil && len(result.Errors) > 0 {
		return exitStatus(exitFailed)
	}
	return err
}

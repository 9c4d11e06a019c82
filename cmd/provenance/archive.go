package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"provenance/agent"
	"provenance/internal/session/archive"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newArchiveCommand) }

func newArchiveCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "archive",
		GroupID: groupSetUp,
		Short:   "Keep this repository's sessions after their agent deletes them",
		Long: `Copy the sessions that ran in this repository, and those that its commits name, to an archive on
this machine: compressed, and readable only by you. A second run copies only what is new.
Every command reads the copy once the original is gone. Nothing leaves the machine.`,
		Example: `  provenance archive
  provenance archive --json`,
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
	return cmd
}

func (a *app) saveArchive(ctx context.Context) (archive.Result, error) {
	agents, err := a.agents(ctx)
	if err != nil {
		return archive.Result{}, err
	}
	store, err := a.store(ctx)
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
	return archive.Default().Save(ctx, agent.Sources(agents), roots)
}

func printArchived(result archive.Result, asJSON bool) (err error) {
	for _, warning := range result.Warnings {
		warn(warning)
	}
	for _, failure := range result.Errors {
		warn("not archived: " + failure)
	}

	if asJSON {
		err = report.JSON(os.Stdout, result, true)
	} else {
		err = printText(func(p *report.Printer) { p.Archived(result) })
	}
	if err == nil && len(result.Errors) > 0 {
		return exitStatus(exitFailed)
	}
	return err
}

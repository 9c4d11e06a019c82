package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"provenance/internal/git"
	"provenance/internal/service"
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
this machine. Every command reads the copy once the original is gone. After 'provenance setup', the
sessions behind your commits are archived automatically.`,
		Example: `  provenance archive
  provenance archive --json
  provenance archive forget dc70e8a0`,
		Args: cobra.NoArgs,
		RunE: app.withRequest(func(ctx context.Context, r *service.Request, _ []string) error {
			result, err := r.Archive(ctx)
			if err != nil {
				return err
			}
			return printArchived(result, asJSON)
		}),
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
		RunE: app.withRequest(func(ctx context.Context, r *service.Request, args []string) error {
			root, hadCopy, err := r.ForgetArchived(ctx, args[0])
			switch {
			case err != nil:
				return err
			case hadCopy:
				return say("The copy of session " + root + " and its subagents is deleted, and none will be made again.")
			default:
				return say("The archive had no copy of session " + root + ", and will make none.")
			}
		}),
	}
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

// archiveBehind starts archiveLatest, if setup has turned the archive on, and does not wait for it.
func archiveBehind(ctx context.Context, app *app, _ []string) error {
	if isNeeded, err := service.NeedsArchiveRun(ctx, app.repo); !isNeeded {
		return err
	}

	if err := git.StartBehind(nil, "hook", archiveEvent); err != nil {
		return fmt.Errorf("warning: sessions are not archived: %w", err)
	}
	return nil
}

// archiveLatest runs in the background, where nobody reads its errors. Doctor reports what is not archived.
func archiveLatest(ctx context.Context, app *app, _ []string) error {
	const limit = 10 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	r, err := app.request(ctx)
	if err != nil {
		return err
	}
	return r.ArchiveLatest(ctx)
}

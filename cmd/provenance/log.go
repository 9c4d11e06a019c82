package main

import (
	"github.com/spf13/cobra"

	"provenance/internal/ui/report"
	"provenance/resolver"
)

func init() { commands = append(commands, newLogCommand) }

func newLogCommand(app *app) *cobra.Command {
	var selection resolver.Selection
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "log [REV | A..B]",
		GroupID: groupExplore,
		Short:   "List commits with their sessions",
		Long: `List a range, or the history of REV, which defaults to HEAD. Each commit is shown with the sessions
that made it or wrote its lines. With --session and no revision, every branch is searched.`,
		Example: `  provenance log -n 20
  provenance log origin/main..HEAD
  provenance log --session dc70e8a0`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if selection.Limit < 0 {
				return invalidFlag(cmd, "limit", "0 or more")
			}
			if isGivenEmpty(cmd, "session") {
				return invalidFlag(cmd, "session", "a session's id")
			}

			r, err := app.request(cmd.Context())
			if err != nil {
				return err
			}

			selection.Revision = cmd.Flags().Arg(0)
			log, err := r.Log(cmd.Context(), selection)
			if err != nil {
				return forUnknownSession(err)
			}

			if log, err = forJobLog(cmd.Context(), app, log); err != nil {
				return err
			}
			if err := printJSONOrText(asJSON, log, func(p *report.Printer) { p.Log(log) }); err != nil {
				return err
			}
			return searchStatus(log.Commits)
		},
	}
	cmd.Flags().StringVar(&selection.Session, "session", "",
		"list only the commits of the session `ID`, its root and their subagents")
	cmd.Flags().IntVarP(&selection.Limit, "limit", "n", 0, "list only the newest `N` commits")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	completeFlag(cmd, "session", completeFirst(app.completeSessions))
	app.addNoFetchFlag(cmd)
	return cmd
}

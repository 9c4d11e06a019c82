package main

import (
	"errors"

	"github.com/spf13/cobra"

	"provenance/internal/history/stats"
	"provenance/internal/ui/report"
	"provenance/sessionstore"
)

func init() { commands = append(commands, newStatsCommand) }

func newStatsCommand(app *app) *cobra.Command {
	var by string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "stats [REV | A..B]",
		GroupID: groupInvestigate,
		Short:   "Count the lines that are traced to agents, and their tokens",
		Long: `Count the lines that commits add, how many of them are traced to an agent's edit, and the
tokens and cost of the sessions. REV stands for its whole history, and defaults to HEAD.

A session's tokens count once, up to its last commit. A line that is not traced may still be an agent's.`,
		Example: `  provenance stats
  provenance stats v1.2..HEAD --by model`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := app.resolver(cmd.Context())
			if err != nil {
				return err
			}

			figures, err := stats.Run(cmd.Context(), r, append(args, "")[0], stats.By(by))
			if errors.Is(err, sessionstore.ErrInvalidQuery) {
				return usageError{err}
			}
			if err != nil {
				return err
			}

			if err := printJSONOrText(asJSON, figures, func(p *report.Printer) { p.Stats(figures) }); err != nil {
				return err
			}
			return searchStatus(figures.Log.Commits)
		},
	}
	cmd.Flags().StringVar(&by, "by", string(stats.Author), "group by `KIND`: author, agent, model, directory or week")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")

	var kinds []string
	for _, kind := range stats.Groupings {
		kinds = append(kinds, string(kind))
	}
	completeFlag(cmd, "by", cobra.FixedCompletions(kinds, cobra.ShellCompDirectiveNoFileComp))
	app.addNoFetchFlag(cmd)
	return cmd
}

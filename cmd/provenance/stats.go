package main

import (
	"context"

	"github.com/spf13/cobra"

	"provenance/internal/history/stats"
	"provenance/internal/service"
	"provenance/internal/session/dates"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newStatsCommand) }

func newStatsCommand(app *app) *cobra.Command {
	var by, since, until string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "stats [REV | A..B]",
		GroupID: groupExplore,
		Short:   "Count the lines that agents wrote, and their tokens and cost",
		Long: `Count the lines that commits add, how many are traced to an agent and still there, and the tokens
that their sessions spent since their previous commit. REV stands for its whole history, and
defaults to HEAD. A month, such as 2026-01, can take its place.`,
		Example: `  provenance stats
  provenance stats v1.2..HEAD --by model
  provenance stats --since 2026-01 --until 2026-03 --by month`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits),
		RunE: app.withRequest(func(ctx context.Context, r *service.Request, args []string) error {
			period, err := dates.Parse(since, until)
			if err != nil {
				return err
			}

			query := stats.Query{Revision: append(args, "")[0], Period: period}
			figures, err := r.Stats(ctx, query, stats.By(by))
			if err != nil {
				return err
			}

			if err := printJSONOrText(asJSON, figures, func(p *report.Printer) { p.Stats(figures) }); err != nil {
				return err
			}
			return searchStatus(figures.Log)
		}),
	}
	cmd.Flags().StringVar(&by, "by", string(stats.Author), "group by `KIND`: author, agent, model, directory, week or month")
	addDateFlags(cmd, &since, &until)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")

	var kinds []string
	for _, kind := range stats.Groupings {
		kinds = append(kinds, string(kind))
	}
	completeFlag(cmd, "by", oneOf(kinds...))
	app.addNoFetchFlag(cmd)
	return cmd
}

func addDateFlags(cmd *cobra.Command, since, until *string) {
	cmd.Flags().StringVar(since, "since", "", "start at `DATE`, such as 2026-03-01, 2026-03 or 30d")
	cmd.Flags().StringVar(until, "until", "", "end with `DATE`, which is included")
}

package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"provenance/agent"
	"provenance/internal/privacy"
	"provenance/internal/session/dates"
	"provenance/internal/session/search"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newSearchCommand) }

type searchFlags struct {
	query        search.Query
	since, until string
	here, json   bool
}

func newSearchCommand(app *app) *cobra.Command {
	var flags searchFlags
	cmd := &cobra.Command{
		Use:     "search WORDS...",
		GroupID: groupExplore,
		Short:   "Find the sessions that said, ran or wrote something",
		Long: `Find sessions by their titles, prompts, replies, reasoning, commands and edits, and list the best
first. Words match in any order and form, and not all of them have to. Sessions with the exact
phrase come first. An id finds its session.

The search covers this machine's sessions, and the shared ones that other commands have fetched. The
first search builds an index, and later ones read only what has changed.`,
		Example: `  provenance search rounding of invoice totals
  provenance search TestRounding --here --since 30d
  provenance search cents --file cart/total.go
  provenance search -- --no-verify`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.query.Text = strings.Join(args, " ")
			if err := flags.complete(cmd, app); err != nil {
				return err
			}
			result, err := app.search(cmd.Context(), flags.query)
			if err != nil {
				return err
			}
			return flags.print(result)
		},
	}

	set := cmd.Flags()
	set.BoolVar(&flags.here, "here", false, "only sessions in this repository and its worktrees")
	set.StringVar(&flags.query.Agent, "agent", "", "only sessions of `AGENT`: "+strings.Join(agent.Names(), ", "))
	addDateFlags(cmd, &flags.since, &flags.until)
	set.StringVar(&flags.query.File, "file", "", "only sessions that edited a file whose path ends with `PATH`")
	set.IntVar(&flags.query.Limit, "limit", search.DefaultSessions, "print at most `N` sessions, and with --json as many exact hits (20 unless given)")
	set.BoolVar(&flags.json, "json", false, "print JSON")
	completeFlag(cmd, "agent", oneOf(agent.Names()...))
	return cmd
}

// complete turns the flags into the query.
func (f *searchFlags) complete(cmd *cobra.Command, app *app) (err error) {
	if err := checkListFlags(cmd, f.query.Limit, f.query.Agent); err != nil {
		return err
	}
	if !cmd.Flag("limit").Changed {
		f.query.Limit = 0 // sessions and hits each have a default
	}
	if err := f.query.Validate(); err != nil {
		return usageError{err}
	}
	period, err := dates.Parse(f.since, f.until)
	if err != nil {
		return err
	}
	f.query.Since, f.query.Until = period.Since, period.Until

	if strings.HasPrefix(f.query.File, "..") {
		if f.query.File, err = filepath.Abs(f.query.File); err != nil {
			return err
		}
	}
	if f.here {
		f.query.Under, err = app.repo.Places(cmd.Context())
	}
	return err
}

func (f *searchFlags) print(result search.Result) error {
	for _, warning := range result.Warnings {
		warn(warning)
	}

	if len(result.Sessions) == 0 && !f.json {
		remark("Nothing found in titles, prompts, replies, commands or edits. Try other words, or fewer filters.")
		return nil
	}
	return printJSONOrText(f.json, result, func(p *report.Printer) { p.Search(result.Sessions) })
}

// search matches only redacted text in a CI job, whose log others read.
func (a *app) search(ctx context.Context, query search.Query) (search.Result, error) {
	if !isInJob() {
		return a.service(ctx).Search(ctx, query, nil)
	}

	gate, err := a.gate(ctx)
	if err != nil {
		return search.Result{}, err
	}
	result, err := a.service(ctx).Search(ctx, query, gate)
	return privacy.Redacted(ctx, gate, result), err
}

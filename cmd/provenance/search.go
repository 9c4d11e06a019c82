package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"provenance/internal/session/search"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
	"provenance/sessionstore"
)

func init() { commands = append(commands, newSearchCommand) }

type searchFlags struct {
	query      search.Query
	since      string
	here, json bool
}

func newSearchCommand(app *app) *cobra.Command {
	var flags searchFlags
	cmd := &cobra.Command{
		Use:     "search TEXT",
		GroupID: groupInvestigate,
		Short:   "Find the sessions that said, ran or wrote something",
		Long: `Find a phrase, a path or an identifier in the prompts, replies, commands and edits of this machine's
sessions, newest first. TEXT is plain text in any letter case, and its last word may be unfinished.

The first search builds an index, which takes a while. Later ones read only what has changed.`,
		Example: `  provenance search 'round per line'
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
			index, err := app.searchIndex(cmd.Context())
			if err != nil {
				return err
			}

			result, err := index.Search(cmd.Context(), flags.query)
			if err != nil {
				return err
			}
			return flags.print(result)
		},
	}

	set := cmd.Flags()
	set.BoolVar(&flags.here, "here", false, "only sessions in this repository and its worktrees")
	set.StringVar(&flags.query.Agent, "agent", "", "only sessions of `AGENT`: "+strings.Join(agentNames(), ", "))
	set.StringVar(&flags.since, "since", "", "only steps from `DATE` on, such as 2026-03-01 or 30d")
	set.StringVar(&flags.query.File, "file", "", "only sessions that edited a file whose path ends with `PATH`")
	set.IntVar(&flags.query.Limit, "limit", search.DefaultLimit, "print at most `N` hits")
	set.BoolVar(&flags.json, "json", false, "print JSON")
	completeFlag(cmd, "agent", oneOf(agentNames()...))
	return cmd
}

// complete turns the flags into the query.
func (f *searchFlags) complete(cmd *cobra.Command, app *app) (err error) {
	if err := checkListFlags(cmd, f.query.Limit, f.query.Agent); err != nil {
		return err
	}
	if err := f.query.Validate(); err != nil {
		return usageError{err}
	}
	if f.query.Since, err = search.ParseSince(f.since); err != nil {
		return usageError{err}
	}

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

	switch {
	case f.json:
		return report.JSON(os.Stdout, result, true)
	case len(result.Hits) == 0:
		remark("Nothing found in prompts, replies, commands or edits. Try fewer words or filters.")
		return nil
	default:
		return printText(func(p *report.Printer) { p.Search(view.GroupHits(result.Hits), result.Next != "") })
	}
}

// searchIndex returns the user's search index, which is not opened until it is asked.
func (a *app) searchIndex(ctx context.Context) (*search.Index, error) {
	store, err := a.store(ctx)
	if err != nil {
		return nil, err
	}

	index := &search.Index{Store: store, Progress: progressBar("indexing for search", 20), Warn: warnWithCure}
	if sessions := sessionstore.DefaultPath(); sessions != "" {
		index.Path = filepath.Join(filepath.Dir(sessions), "search.db")
	}
	a.closers = append(a.closers, index.Close)
	return index, nil
}

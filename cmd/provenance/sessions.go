package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"provenance/agent"
	"provenance/internal/session/dates"
	"provenance/internal/ui/report"
	"provenance/sessionstore"
	"provenance/trailer"
)

func init() { commands = append(commands, newSessionsCommand) }

type sessionsFlags struct {
	query             sessionstore.Query
	since, until      string
	roots, here, json bool
}

func newSessionsCommand(app *app) *cobra.Command {
	var flags sessionsFlags
	cmd := &cobra.Command{
		Use:     "sessions",
		GroupID: groupExplore,
		Short:   "List sessions, most recently updated first",
		Long: `List the sessions on this machine, with subagents unless you give --roots or --parent. All filters
apply before the limit. Dates keep the sessions that were under way between them.`,
		Example: `  provenance sessions --roots --here
  provenance sessions --parent dc70e8a0
  provenance sessions --search checkout --agent omp --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkListFlags(cmd, flags.query.Limit, flags.query.Agent); err != nil {
				return err
			}
			store, err := flags.complete(cmd.Context(), app)
			if err != nil {
				return err
			}

			page, err := store.List(cmd.Context(), flags.query)
			if err != nil {
				return err
			}

			if page, err = forJobLog(cmd.Context(), app, page); err != nil {
				return err
			}
			if flags.json {
				return report.JSON(os.Stdout, page, true)
			}
			local, _ := app.service(cmd.Context()).Store() // it has been opened
			return printSessions(cmd, store, page, store != local)
		},
	}

	set := cmd.Flags()
	set.TextVar(&flags.query.Parent, "parent", sessionstore.Parent{},
		"only the direct children of the session `ID`; null for roots")
	set.BoolVar(&flags.roots, "roots", false, "only sessions without a parent, as --parent null")
	set.IntVar(&flags.query.Limit, "limit", 50, "list at most `N` sessions")
	set.StringVar((*string)(&flags.query.Order), "order", "",
		"sort by the time of the last update in this `ORDER`: desc (the default) or asc")
	set.StringVar(&flags.query.Cursor, "cursor", "",
		"continue from the `CURSOR` of an earlier page, with that page's filters")
	set.StringVar(&flags.query.Search, "search", "", "only titles that contain `TEXT`, in any letter case")
	set.StringVar(&flags.query.Directory, "directory", "", "only sessions that ran in exactly `DIR`")
	set.StringVar(&flags.query.Project, "project", "", "only sessions with this `PROJECT` id")
	set.StringVar(&flags.query.Subpath, "subpath", "", "only sessions that ran at `PATH` inside their project")
	set.StringVar(&flags.query.Workspace, "workspace", "", "only sessions of an opencode `WORKSPACE`")
	set.StringVar(&flags.query.Agent, "agent", "", "only sessions of `AGENT`: "+strings.Join(agent.Names(), ", "))
	addDateFlags(cmd, &flags.since, &flags.until)
	set.BoolVar(&flags.here, "here", false, "only sessions in this repository and its worktrees")
	set.BoolVar(&flags.json, "json", false, "print JSON")
	app.addNoFetchFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("parent", "roots")

	completeFlag(cmd, "parent", completeFirst(app.completeSessions))
	completeFlag(cmd, "order", oneOf("asc", "desc"))
	completeFlag(cmd, "agent", oneOf(agent.Names()...))
	return cmd
}

// complete turns the flags into the query, and returns the refreshed store that it is for.
func (f *sessionsFlags) complete(ctx context.Context, app *app) (store *sessionstore.Store, err error) {
	period, err := dates.Parse(f.since, f.until)
	if err != nil {
		return nil, err
	}
	f.query.Since, f.query.Until = period.Since, period.Until

	if f.query.Directory != "" {
		if f.query.Directory, err = filepath.Abs(f.query.Directory); err != nil {
			return nil, err
		}
	}
	if f.here {
		if f.query.Under, err = app.repo.Places(ctx); err != nil {
			return nil, err
		}
	}
	if f.roots {
		f.query.Parent = sessionstore.Roots()
	}

	if id := f.query.Parent.ID(); id != "" {
		return f.findParent(ctx, app, id)
	}
	if store, err = app.service(ctx).Store(); err != nil {
		return nil, err
	}
	return store, store.Refresh(ctx)
}

// checkListFlags judges the values of --limit and --agent.
func checkListFlags(cmd *cobra.Command, limit int, name string) error {
	if limit < 1 {
		return invalidFlag(cmd, "limit", "1 or more")
	}
	if name != "" && !slices.Contains(agent.Names(), name) {
		return invalidFlag(cmd, "agent", "one of "+strings.Join(agent.Names(), ", "))
	}
	return nil
}

// findParent expands a short id, and fetches a shared session's tree.
func (f *sessionsFlags) findParent(ctx context.Context, app *app, id string) (*sessionstore.Store, error) {
	r, err := app.request(ctx)
	if err != nil {
		return nil, err
	}

	parent, tree, err := r.Find(ctx, id)
	_, whole := trailer.ParseID(id)
	switch {
	case whole && errors.Is(err, sessionstore.ErrNotFound):
		warn(err) // as over HTTP, an unknown session has no children
		return r.Store, nil
	case errors.Is(err, sessionstore.ErrNotFound) || errors.Is(err, sessionstore.ErrAmbiguous):
		return nil, usageError{err}
	}

	f.query.Parent = sessionstore.ChildrenOf(parent.ID)
	return r.StoreOf(tree), err
}

func printSessions(cmd *cobra.Command, store *sessionstore.Store, page sessionstore.Page, fetched bool) error {
	if len(page.Data) == 0 {
		remark("No sessions found. Try fewer filters, or run 'provenance doctor' to see where it looks.")
		return nil
	}

	listings, err := store.Listings(cmd.Context(), page.Data)
	if err != nil {
		return err
	}
	// The next command can fetch a session only by its whole id.
	for i := 0; fetched && i < len(listings); i++ {
		listings[i].ShortID = page.Data[i].ID
	}

	err = printText(func(p *report.Printer) { p.Sessions(page.Data, listings) })
	if err != nil || page.Cursor.Next == nil {
		return err
	}

	// The cursor has the filters, but not the page size, nor the tree to fetch.
	next := []string{"provenance sessions"}
	for _, name := range []string{"parent", "limit"} {
		if flag := cmd.Flag(name); flag.Changed {
			next = append(next, "--"+name, flag.Value.String())
		}
	}
	_, err = fmt.Printf("\nnext page: %s --cursor %s\n", strings.Join(next, " "), *page.Cursor.Next)
	return err
}

package main

import (
	"context"
	"errors"
	"os"
	"sync"

	"provenance/internal/base/hint"
	"provenance/internal/diagnose/handoff"
	"provenance/internal/ui/picker"
	"provenance/resolver"
	"provenance/sessionstore"
)

// This file chooses the work that resume continues.

// findWork returns the session that an argument stands for, and how to make its brief. The tree is empty for
// a commit that has no transcript, which is an error unless the flags give a new session something to do.
func (f resumeFlags) findWork(
	ctx context.Context, app *app, argument string,
) (tree resolver.Tree, makeBrief func() (handoff.Brief, error), err error) {
	r, err := app.request(ctx)
	if err != nil {
		return tree, nil, err
	}

	traced, err := r.Resolve(ctx, argument)
	if err != nil {
		target, err := sessionTarget(ctx, r.Resolver, argument, err)
		return target.Tree, func() (handoff.Brief, error) { return handoff.OfSession(ctx, r.Resolver, target.Tree, f.finding) }, err
	}
	makeBrief = sync.OnceValues(func() (handoff.Brief, error) {
		return handoff.OfCommits(ctx, r.Resolver, argument, traced, f.finding)
	})

	switch _, resolved := traced.Count(); {
	case resolved == 0 && len(traced.Commits) > 0 && (f.finding != "" || f.agent != ""):
		return resolver.Tree{}, makeBrief, nil
	case resolved > 1 && f.finding != "":
		brief, err := makeBrief()
		if author, found := brief.Author(); found || err != nil {
			return author, makeBrief, err
		}
	}
	target, err := targetIn(ctx, r.Resolver, traced)
	return target.Tree, makeBrief, err
}

// argument returns the commit or the session that is meant, and asks if the command line names none.
func (f resumeFlags) argument(ctx context.Context, app *app, args []string) (string, error) {
	canAsk := isTerminal(os.Stdin) && isTerminal(os.Stderr)
	switch {
	case len(args) > 0 && f.newest:
		return "", usagef("--continue takes no argument, but got %q", args[0])
	case len(args) > 0:
		return args[0], nil
	case !f.newest && !canAsk:
		err := usagef("no terminal on which to choose a session")
		return "", hint.Wrap(err, "pass a commit, a session id or --continue")
	}

	store, err := app.service(ctx).Store()
	if err != nil {
		return "", err
	}
	if err := store.Refresh(ctx); err != nil {
		return "", err
	}

	choose := picker.Pick
	if f.newest {
		choose = app.newestRootHere
	}
	root, err := choose(ctx, store)
	return root.ID, err
}

func (a *app) newestRootHere(ctx context.Context, store *sessionstore.Store) (none sessionstore.Session, err error) {
	worktrees, err := a.repo.Places(ctx)
	if err != nil {
		return none, err
	}
	page, err := store.List(ctx, sessionstore.Query{Parent: sessionstore.Roots(), Under: worktrees, Limit: 1})
	if err != nil {
		return none, err
	}

	if len(page.Data) == 0 {
		err := errors.New("no session has run in this repository")
		return none, hint.Wrap(err, "'provenance resume' lets you choose among all sessions")
	}
	return page.Data[0], nil
}

package main

import (
	"context"
	"errors"
	"fmt"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/ui/report"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/trailer"
)

// target is the session that an "ID | REV" argument stands for.
type target struct {
	resolver.Tree
	store   *sessionstore.Store
	session sessionstore.Session
	// stretches are what led to the commit, and none for an id.
	stretches []resolver.Stretch
}

func (a *app) findTarget(ctx context.Context, argument string) (target, error) {
	r, err := a.request(ctx)
	if err != nil {
		return target{}, err
	}

	answer, err := r.Resolve(ctx, argument)
	if err != nil {
		return sessionTarget(ctx, r.Resolver, argument, err)
	}
	return targetIn(ctx, r.Resolver, answer)
}

// sessionTarget takes an argument for a session's id, if the error of resolving it says that it is no revision.
func sessionTarget(ctx context.Context, r *resolver.Resolver, argument string, unresolved error) (target, error) {
	if !errors.Is(unresolved, git.ErrUnknownRevision) && !errors.Is(unresolved, git.ErrNoRepository) {
		return target{}, unresolved
	}

	session, tree, err := r.Find(ctx, argument)
	if _, whole := trailer.ParseID(argument); whole && errors.Is(err, sessionstore.ErrNotFound) {
		err = codedError{exitNoTranscript, err}
	} else if errors.Is(err, sessionstore.ErrNotFound) {
		err = hint.Wrap(fmt.Errorf("%.80q is neither a commit here nor a session", argument),
			"'provenance sessions' lists the sessions on this machine; a shared one needs its whole id")
	}
	return target{Tree: tree, store: r.StoreOf(tree), session: session}, err
}

// targetIn takes, of several sessions, the last one that is shown committing.
func targetIn(ctx context.Context, r *resolver.Resolver, answer resolver.Report) (target, error) {
	if err := unanswered(answer); err != nil {
		return target{}, err
	}

	var best resolver.Link
	roots := map[string]bool{}
	for _, commit := range answer.Commits {
		for _, link := range commit.Sessions {
			if link.Status != resolver.Resolved {
				continue
			}
			roots[link.Root.ID] = true
			if best.Status == "" || committedLater(link, best) {
				best = link
			}
		}
	}

	if len(roots) > 1 {
		remarkf("provenance: taking %s, one of %d sessions; 'provenance show' lists them",
			report.Line(best.Root.ID), len(roots))
	}
	session, err := r.StoreOf(best.Tree).Get(ctx, best.Stretch.SessionID)
	return target{best.Tree, r.StoreOf(best.Tree), session, stretchesOf(best)}, err
}

func committedLater(link, other resolver.Link) bool {
	if link.MadeBy == nil {
		return false
	}
	return other.MadeBy == nil || link.MadeBy.Time > other.MadeBy.Time
}

// stretchesOf starts at the commit's first request. If a subagent committed, the root's part comes before its own.
func stretchesOf(link resolver.Link) []resolver.Stretch {
	if len(link.Requests) == 0 {
		return []resolver.Stretch{link.Stretch}
	}

	asked := link.Stretch
	asked.From = link.Requests[0].Seq
	if link.Stretch.SessionID == link.Root.ID {
		return []resolver.Stretch{asked}
	}

	asked.SessionID = link.Root.ID
	asked.To = link.Requests[len(link.Requests)-1].Seq
	return []resolver.Stretch{asked, link.Stretch}
}

package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/base/hint"
	"provenance/trailer"
)

// ErrIncomplete means that a clone lacks history which could not be fetched.
var ErrIncomplete = errors.New("this clone lacks history")

// ErrNoRemote means that there is nowhere to fetch from.
var ErrNoRemote = errors.New("no default remote")

// How many commits of history a fetch asks for.
const (
	nearDepth   = 32
	middleDepth = 256
	farDepth    = 2048
)

// FetchFor fetches what may give a meaning to a revision that git does not know: a branch of origin, a commit
// by its whole id, or the history that HEAD~3 or a short hash needs. For any other name it does nothing.
func (h *History) FetchFor(ctx context.Context, revision string) error {
	name := revision
	if at := strings.IndexAny(revision, "~^"); at >= 0 {
		name = revision[:at]
	}
	if id, err := h.CommitID(ctx, name); err == nil {
		return h.Deepen(ctx, middleDepth, id)
	}

	depth := nearDepth
	if name != revision {
		depth = middleDepth // it asks for an ancestor
	}

	// In a refspec, ':' and '*' would have a meaning.
	branch, isOfOrigin := strings.CutPrefix(name, "origin/")
	if isOfOrigin && !strings.ContainsAny(branch, ":*") {
		return h.fetch(ctx, depth, []string{"+refs/heads/" + branch + ":refs/remotes/" + name})
	}
	if IsWholeID(name) {
		return h.fetch(ctx, depth, []string{name})
	}

	if !mayNameOldCommit(name) {
		return nil
	}
	head, err := h.CommitID(ctx, "HEAD")
	if err != nil {
		return nil // a new branch has no history
	}
	return h.Deepen(ctx, middleDepth, head)
}

// mayNameOldCommit is true of a short hash, and of a search such as ":/text".
func mayNameOldCommit(name string) bool {
	// Commands that take a commit or a session try it as a commit first.
	_, isSession := trailer.ParseID(name)
	return (isHex(name) && !isSession) || strings.HasPrefix(name, ":/")
}

// Deepen makes sure of depth commits of history behind each of the tips, which are whole commit
// ids. It fetches nothing in a clone that has them all and is not shallow.
func (h *History) Deepen(ctx context.Context, depth int, tips ...string) error {
	missing, edges, err := h.lacking(ctx, tips)
	wanted := slices.Concat(missing, IDsOf(edges))
	if err != nil || len(wanted) == 0 {
		return err
	}
	return h.fetch(ctx, depth, wanted)
}

// FetchRefs brings refs that the clone does not follow. Each refspec names its place in the view.
func (h *History) FetchRefs(ctx context.Context, refspecs ...string) error {
	return h.fetch(ctx, nearDepth, refspecs)
}

// lacking returns the ids that are not here, and the edges behind the others: commits whose parents are cut off.
func (h *History) lacking(ctx context.Context, ids []string) (missing []string, edges []Commit, err error) {
	missing, err = h.missingCommits(ctx, ids)
	if err != nil {
		return nil, nil, err
	}
	if shallow, err := h.isShallow(ctx); err != nil || !shallow {
		return missing, nil, err
	}

	parentless, err := h.Pipe(ctx, asLines(ids), "rev-list", "--max-parents=0", "--ignore-missing", "--stdin")
	if err != nil {
		return nil, nil, err
	}
	edges, err = h.edgesAmong(ctx, strings.Fields(string(parentless)))
	return missing, edges, err
}

// missingCommits returns those of the ids that this repository does not have.
func (r Repo) missingCommits(ctx context.Context, ids []string) ([]string, error) {
	present, err := r.CommitsByName(ctx, ids)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return present[id].SHA != "" }), nil
}

// edgesAmong takes commits at which git's walk ended. It leaves out those that really have no parent.
func (r Repo) edgesAmong(ctx context.Context, ids []string) ([]Commit, error) {
	commits, err := r.Commits(ctx, ids)
	return slices.DeleteFunc(commits, func(commit Commit) bool { return len(commit.Parents) == 0 }), err
}

func (h *History) isShallow(ctx context.Context) (bool, error) {
	answer, err := h.Line(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true", err
}

const unshallowHint = "fetch more of it, as with 'git fetch --unshallow'"

func withUnshallowHint(err error) error { return hint.Wrap(err, unshallowHint) }

// fetch brings ids or refspecs from the default remote into the view.
func (h *History) fetch(ctx context.Context, depth int, refspecs []string) error {
	if h.NoFetch {
		return hint.Wrap(ErrIncomplete, "leave out --no-fetch, or "+unshallowHint)
	}
	if err := h.enterView(ctx); err != nil {
		return err
	}

	shallow, err := h.isShallow(ctx)
	if err != nil {
		return err
	}
	if !shallow {
		depth = 0 // any other would cut a whole clone's view short
	}

	err = h.Fetch(ctx, h.remote, depth, refspecs...)
	if err == nil || ctx.Err() != nil {
		return err
	}

	err = fmt.Errorf("%w, and %s did not give it: %w", ErrIncomplete, h.remote, err)
	if strings.Contains(err.Error(), "couldn't find remote ref refs/heads/") {
		return hint.Wrap(err, "check the branch's name; 'git ls-remote --heads' lists the remote's")
	}
	return withUnshallowHint(err)
}

// enterView replaces the clone with a throwaway view of it, unless that has been done.
func (h *History) enterView(ctx context.Context) error {
	if h.removeView != nil {
		return nil
	}

	setup, err := h.Setup(ctx)
	if err != nil {
		return err
	}
	h.remote.Name = h.DefaultRemote(ctx, setup)
	if h.remote.Name == "" {
		return withUnshallowHint(fmt.Errorf("%w, and has %w", ErrIncomplete, ErrNoRemote))
	}

	view, removeView, err := h.throwawayView(ctx, setup)
	if err != nil {
		return err
	}
	h.spare.close()
	h.Repo = view
	h.removeView = removeView
	return nil
}

package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"provenance/internal/base/cachedb"
)

// History is a repository that gets from its default remote what a shallow clone lacks. At the
// first fetch, Repo becomes a throwaway view with the same objects, refs and worktree, but no index
// and no reflogs, so the clone is never changed.
type History struct {
	Repo
	// NoFetch forbids the network.
	NoFetch bool
	// Blames, if set, keeps the last blame of each file, since to follow moved code takes git two or three times as long.
	Blames *cachedb.Entries

	// recent has, by their ids, the last files that were patched. The next diff of each starts from that.
	recent *lru.Cache[string, string]

	// Both are set at the first fetch.
	remote     Remote
	removeView func()
}

// NewHistory returns the history of the repository that holds dir. Close must follow.
func NewHistory(dir string, noFetch bool) *History {
	history := &History{Repo: Repo{Dir: dir, spare: &spareCatFile{}}, NoFetch: noFetch}
	history.recent, _ = lru.New[string, string](recentFiles) // it fails only for a size below 1
	if noFetch {
		history.Env = []string{"GIT_NO_LAZY_FETCH=1"} // a partial clone would fetch the files of old commits
	}
	return history
}

// Close discards what was fetched, and ends the git process that read objects.
func (h *History) Close() {
	h.spare.close()
	h.Blames.Close()
	if h.removeView != nil {
		h.removeView()
	}
}

// Select is [Repo.Select]. In a shallow clone it also fetches a commit that is named by its whole
// id, what [History.FetchFor] can get for any other name, and the rest of a range A..B. Any clone
// fetches a range of two whole ids, such as that of a CI run.
func (h *History) Select(ctx context.Context, revision string) ([]Commit, error) {
	commits, selectErr := h.Repo.Select(ctx, revision)
	base, tip, isRange := strings.Cut(revision, "..")

	// Git says nothing when a shallow clone's edge cuts a range short.
	mayBeCutShort := isRange && selectErr == nil
	fetchMayHelp := mayBeCutShort || errors.Is(selectErr, ErrUnknownRevision)
	if h.NoFetch || !fetchMayHelp {
		return commits, selectErr
	}
	if selectErr != nil && IsWholeID(base) && IsWholeID(tip) {
		return h.Between(ctx, []string{base}, []string{tip})
	}
	if shallow, err := h.isShallow(ctx); err != nil || !shallow {
		return commits, cmp.Or(selectErr, err)
	}

	names := []string{revision}
	if isRange {
		names = []string{cmp.Or(base, "HEAD"), cmp.Or(tip, "HEAD")}
	}
	ids, found := h.wholeIDs(ctx, names)
	if !found {
		return commits, selectErr
	}

	if isRange {
		return h.Between(ctx, ids[:1], ids[1:])
	}
	return h.selectByID(ctx, ids[0])
}

// wholeIDs turns names into ids by which the remote can be asked. It fetches for a name that the clone lacks.
func (h *History) wholeIDs(ctx context.Context, names []string) (ids []string, found bool) {
	for _, name := range names {
		if IsWholeID(name) {
			ids = append(ids, name)
			continue
		}

		id, err := h.CommitID(ctx, name)
		if err != nil && h.FetchFor(ctx, name) == nil {
			id, err = h.CommitID(ctx, name)
		}
		if err != nil {
			return nil, false
		}
		ids = append(ids, id)
	}
	return ids, true
}

// selectByID reads one commit, and fetches just that one if it is not here.
func (h *History) selectByID(ctx context.Context, id string) ([]Commit, error) {
	if commits, err := h.Repo.Select(ctx, id); err == nil {
		return commits, nil
	}

	if err := h.fetch(ctx, 1, []string{id}); err != nil {
		return nil, fmt.Errorf("%w %q: %w", ErrUnknownRevision, id, err)
	}
	return h.Repo.Select(ctx, id)
}

// Between is [Repo.Between] for whole commit ids, with the range fetched if need be.
func (h *History) Between(ctx context.Context, bases, tips []string) ([]Commit, error) {
	depths := []int{nearDepth, middleDepth, farDepth}

	for step := 0; ; step++ {
		isLastStep := step == len(depths)
		commits, wanted, err := h.tryBetween(ctx, bases, tips, !isLastStep && !h.NoFetch)
		if err != nil || len(wanted) == 0 {
			return commits, err
		}

		if isLastStep {
			err := fmt.Errorf("%w: the range goes back over %d commits", ErrIncomplete, farDepth)
			return nil, withUnshallowHint(err)
		}
		if err := h.fetch(ctx, depths[step], wanted); err != nil {
			return nil, err
		}
	}
}

// tryBetween returns the range if the clone has all of it, and otherwise the ids to fetch more history behind.
func (h *History) tryBetween(
	ctx context.Context, bases, tips []string, canFetch bool,
) (commits []Commit, wanted []string, err error) {
	missing, edges, err := h.lacking(ctx, slices.Concat(bases, tips))
	if err != nil || len(missing) > 0 {
		return nil, slices.Concat(missing, IDsOf(edges)), err
	}

	commits, err = h.Repo.Between(ctx, bases, tips)
	if err != nil {
		return nil, nil, err
	}

	for _, edge := range edges {
		if mayChangeRange(edge, commits, canFetch) {
			wanted = append(wanted, edge.SHA)
		}
	}
	return commits, wanted, nil
}

// mayChangeRange reports whether the history that is cut off behind edge could add to the commits, or take from them.
func mayChangeRange(edge Commit, commits []Commit, canFetch bool) bool {
	return slices.ContainsFunc(commits, func(commit Commit) bool {
		endsAtEdge := commit.SHA == edge.SHA

		// A range that goes back to a first commit has probably missed its base.
		isFirstCommit := len(commit.Parents) == 0

		// Behind the edge, a base may reach an older commit. That is worth a fetch, but not a failure.
		mayBeBehindEdge := canFetch && commit.CommitTime.Before(edge.CommitTime)

		return endsAtEdge || isFirstCommit || mayBeBehindEdge
	})
}

package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/hint"
)

// ErrIncomplete means that a clone lacks history which could not be fetched.
var ErrIncomplete = errors.New("this clone lacks history")

// ErrNoRemote means that there is nowhere to fetch from.
var ErrNoRemote = errors.New("no default remote")

// History is a repository that gets from its default remote what a shallow clone lacks. At the
// first fetch, Repo becomes a throwaway view with the same objects, refs and worktree, but no index
// and no reflogs, so the clone is never changed.
type History struct {
	Repo
	// NoFetch forbids the network.
	NoFetch bool

	remote  Remote
	cleanup func()
}

// NewHistory returns the history of the repository that holds dir. Close must follow.
func NewHistory(dir string, noFetch bool) *History {
	history := &History{Repo: Repo{Dir: dir}, NoFetch: noFetch}
	if noFetch {
		history.Env = []string{"GIT_NO_LAZY_FETCH=1"} // a partial clone would fetch the files of old commits
	}
	return history
}

// Close discards what was fetched.
func (h *History) Close() {
	if h.cleanup != nil {
		h.cleanup()
	}
}

// Select is [Repo.Select]. In a shallow clone it also fetches a commit that is named by its whole
// id or lies a little before HEAD, and the rest of a range A..B.
func (h *History) Select(ctx context.Context, revision string) ([]Commit, error) {
	commits, selectErr := h.Repo.Select(ctx, revision)
	base, tip, isRange := strings.Cut(revision, "..")
	if h.NoFetch || !isRange && selectErr == nil || selectErr != nil && !errors.Is(selectErr, ErrUnknownRevision) {
		return commits, selectErr
	}
	ends := []string{revision}
	if isRange {
		ends = []string{cmp.Or(base, "HEAD"), cmp.Or(tip, "HEAD")}
	}
	if shallow, err := h.isShallow(ctx); err != nil || !shallow {
		return commits, cmp.Or(selectErr, err)
	}
	for i, end := range ends {
		if IsWholeID(end) {
			continue
		}
		var err error
		if ends[i], err = h.resolve(ctx, end); err != nil {
			return commits, selectErr
		}
	}
	if isRange {
		return h.Between(ctx, ends[:1], ends[1:])
	}
	if commits, err := h.Repo.Select(ctx, ends[0]); err == nil {
		return commits, nil
	}
	if err := h.fetch(ctx, 1, ends); err != nil {
		return nil, fmt.Errorf("%w %q: %w", ErrUnknownRevision, revision, err)
	}
	return h.Repo.Select(ctx, revision)
}

// resolve returns the whole id of a commit. For a name such as HEAD~3, or a short hash, it may fetch what lies behind HEAD.
func (h *History) resolve(ctx context.Context, name string) (string, error) {
	id, err := h.CommitID(ctx, name)
	if err == nil || !strings.ContainsAny(name, "~^") && (len(name) > 12 || strings.Trim(name, "0123456789abcdef") != "") {
		return id, err
	}
	head, err := h.CommitID(ctx, "HEAD")
	if err == nil {
		err = h.Deepen(ctx, depths[1], head)
	}
	if err != nil {
		return "", err
	}
	return h.CommitID(ctx, name)
}

// depths are the steps by which a range is deepened.
var depths = []int{32, 256, 2048}

// Between is [Repo.Between] for whole commit ids, with the range fetched if need be.
func (h *History) Between(ctx context.Context, bases, tips []string) ([]Commit, error) {
	ends := slices.Concat(bases, tips)
	for step := 0; ; step++ {
		missing, edges, err := h.lacking(ctx, ends)
		if err != nil {
			return nil, err
		}
		if len(missing) == 0 {
			commits, err := h.Repo.Between(ctx, bases, tips)
			if err != nil {
				return nil, err
			}
			// Behind an edge, a base may reach what seems to be the tips' alone. Dates make that unlikely enough.
			mayGoOn := step < len(depths) && !h.NoFetch
			edges = slices.DeleteFunc(edges, func(edge Commit) bool {
				return !slices.ContainsFunc(commits, func(c Commit) bool {
					return c.SHA == edge.SHA || len(c.Parents) == 0 || mayGoOn && c.CommitTime.Before(edge.CommitTime)
				})
			})
			if len(edges) == 0 {
				return commits, nil
			}
		}
		if step == len(depths) {
			return nil, hint.Wrap(fmt.Errorf("%w: the range goes back over %d commits", ErrIncomplete, depths[step-1]), unshallow)
		}
		if err := h.fetch(ctx, depths[step], append(missing, idsOf(edges)...)); err != nil {
			return nil, err
		}
	}
}

// Deepen makes sure of depth commits of history behind each of the tips, which are whole commit
// ids. It fetches nothing in a clone that has them all and is not shallow.
func (h *History) Deepen(ctx context.Context, depth int, tips ...string) error {
	missing, edges, err := h.lacking(ctx, tips)
	if wanted := slices.Concat(missing, idsOf(edges)); err == nil && len(wanted) > 0 {
		return h.fetch(ctx, depth, wanted)
	}
	return err
}

// FetchRefs brings refs that the clone does not follow. Each refspec names its place in the view.
func (h *History) FetchRefs(ctx context.Context, refspecs ...string) error {
	return h.fetch(ctx, depths[0], refspecs)
}

// lacking returns the ids that are not here, and the commits behind the others whose parents are cut off.
func (h *History) lacking(ctx context.Context, ids []string) (missing []string, edges []Commit, err error) {
	present, err := h.CommitsByName(ctx, ids)
	if err != nil {
		return nil, nil, err
	}
	missing = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return present[id].SHA != "" })
	if shallow, err := h.isShallow(ctx); err != nil || !shallow {
		return missing, nil, err
	}
	parentless, err := h.Pipe(ctx, []byte(strings.Join(ids, "\n")+"\n"), "rev-list", "--max-parents=0", "--ignore-missing", "--stdin")
	if err != nil {
		return nil, nil, err
	}
	edges, err = h.Commits(ctx, strings.Fields(string(parentless)))
	return missing, slices.DeleteFunc(edges, func(c Commit) bool { return len(c.Parents) == 0 }), err
}

func (h *History) isShallow(ctx context.Context) (bool, error) {
	answer, err := h.Line(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true", err
}

const unshallow = "fetch more of it, as with 'git fetch --unshallow'"

func (h *History) fetch(ctx context.Context, depth int, refspecs []string) error {
	if h.NoFetch {
		return hint.Wrap(ErrIncomplete, "leave out --no-fetch, or "+unshallow)
	}
	if h.cleanup == nil {
		setup, err := h.Setup(ctx)
		if err != nil {
			return err
		}
		if h.remote.Name = h.DefaultRemote(ctx, setup); h.remote.Name == "" {
			return hint.Wrap(fmt.Errorf("%w, and has %w", ErrIncomplete, ErrNoRemote), unshallow)
		}
		view, cleanup, err := h.scratch(ctx, setup)
		if err != nil {
			return err
		}
		h.Repo, h.cleanup = view, cleanup
	}
	// A depth would cut a whole clone's view short.
	if shallow, err := h.isShallow(ctx); err != nil {
		return err
	} else if !shallow {
		depth = 0
	}
	err := h.Fetch(ctx, h.remote, depth, refspecs...)
	if err != nil && ctx.Err() == nil {
		return hint.Wrap(fmt.Errorf("%w, and %s did not give it: %w", ErrIncomplete, h.remote, err), unshallow)
	}
	return err
}

func idsOf(commits []Commit) []string {
	ids := make([]string, len(commits))
	for i, commit := range commits {
		ids[i] = commit.SHA
	}
	return ids
}

package attribution

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"sync"

	"provenance/internal/base/cachedb"
	"provenance/internal/base/parallel"
	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/trace/identity"
	"provenance/internal/trace/replay"
	"provenance/sessionstore"
)

// version rises whenever the same plan would give another attribution. It is part of the cache's
// name, so each release keeps a cache of its own.
const version = 2

// Attributor answers questions about one repository from the sessions that it has been given.
// It serves one goroutine.
type Attributor struct {
	// Progress, if set, is told how many commits have been read of those that the cache lacks.
	Progress func(done, total int)
	// Worktree returns the top of the checkout in which git runs.
	Worktree func() string

	history    *git.History
	repository *identity.Repository
	reader     *activity.Reader
	cache      *cachedb.Entries
	pool       *pool
	replayer   replay.Replayer

	// commitsNamed returns the commits that the repository has of some short hashes.
	commitsNamed func(hashes []string) map[string]git.Commit
	// verdicts has what transcripts say of unknown directories.
	verdicts sync.Map
}

// New returns an attributor with its cache in a directory, or with none if that is empty. Close must follow.
func New(ctx context.Context, history *git.History, repository *identity.Repository, reader *activity.Reader, cacheDir string) *Attributor {
	return &Attributor{
		history: history, repository: repository, reader: reader,
		cache: cachedb.EntriesIn(cacheDir, fmt.Sprintf("attribution-%d-%d.db", activity.Version, version)),
		pool:  newPool(repository),
		Worktree: sync.OnceValue(func() string {
			dir, _ := filepath.Abs(history.Dir) // then no edit is in it
			return repository.CheckoutOf(filepath.ToSlash(dir))
		}),
		commitsNamed: func(hashes []string) map[string]git.Commit {
			commits, _ := history.CommitsByName(ctx, hashes) // then the edits have to fit
			return commits
		},
	}
}

// Close releases the cache.
func (a *Attributor) Close() { a.cache.Close() }

// Add makes sessions of a store candidates. isLocal is false for those of another machine.
func (a *Attributor) Add(store *sessionstore.Store, isLocal bool, outlines []*activity.Outline) {
	a.pool.add(store, isLocal, outlines)
}

// SessionsOf yields the candidates that belong to a tree.
func (a *Attributor) SessionsOf(rootID string) iter.Seq[*activity.Outline] {
	return func(yield func(*activity.Outline) bool) {
		for _, m := range a.pool.trees[rootID] {
			if !yield(m.Outline) {
				return
			}
		}
	}
}

// HasEditsIn reports whether any candidate edited anything shortly before, or during, a period.
func (a *Attributor) HasEditsIn(period Period) bool {
	next, _ := slices.BinarySearch(a.pool.times, period.Earliest())
	return next < len(a.pool.times) && a.pool.times[next] <= period.Latest()
}

// Answer is an attribution, or why the change could not be read.
type Answer struct {
	*Attribution
	Err error
}

// Attribute answers each question. Only a cancelled context is an error of the whole.
func (a *Attributor) Attribute(ctx context.Context, questions []*Question) ([]Answer, error) {
	answers := a.fromCache(ctx, questions)

	var open []int
	var commits []git.Commit
	for i, q := range slices.Backward(questions) { // oldest first, which suits ReadContents
		switch {
		case answers[i].Attribution != nil:
		case q.Diff != nil:
			answers[i].Attribution, answers[i].Err = a.answer(ctx, q, q.Diff)
		default:
			open, commits = append(open, i), append(commits, q.Commit)
		}
	}
	unfetched := a.history.FetchParents(ctx, commits)

	var mutex sync.Mutex
	var unsaved []cachedb.Entry
	done := 0
	err := parallel.EachOf(ctx, a.history.EachDiff(ctx, commits), func(i int, diff *git.Diff) error {
		q := questions[open[i]]
		diff.Err = cmp.Or(unfetched[q.Commit.SHA], diff.Err)
		found, err := a.answer(ctx, q, diff)
		answers[open[i]] = Answer{found, err}

		mutex.Lock()
		defer mutex.Unlock()
		if err == nil && ctx.Err() == nil {
			unsaved = append(unsaved, cachedb.NewEntry(q.Commit.SHA, q.kind(), found.key, found))
		}
		if done++; done%commitsPerSave == 0 || done == len(open) {
			a.cache.Put(unsaved...)
			unsaved = nil
			if a.Progress != nil {
				a.Progress(done, len(open))
			}
		}
		return nil
	})
	return answers, err
}

// commitsPerSave bounds the work that an interrupted run loses.
const commitsPerSave = 24

func (a *Attributor) answer(ctx context.Context, q *Question, whole *git.Diff) (*Attribution, error) {
	if whole.Err != nil {
		return nil, whole.Err
	}
	p := a.plan(q, filesOf(whole))
	key := a.keyOf(p)

	// The contents go into a copy, and are freed with it.
	diff := &git.Diff{Commit: whole.Commit, Files: slices.Clone(whole.Files)}
	var edited []*git.FileDiff
	for i := range diff.Files {
		if len(p.edits[i]) > 0 {
			edited = append(edited, &diff.Files[i])
		}
	}
	if err := a.history.ReadContents(ctx, edited); err != nil {
		return nil, err
	}
	if err := a.dropUnfitting(ctx, p, diff); err != nil {
		return nil, err
	}

	found, err := a.execute(ctx, p, diff)
	if err == nil {
		found.key = key
	}
	return found, err
}

package archive

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/git"
	"provenance/sessionstore"
)

const (
	// firstPause lets the agent write down the call that made the commit, and gathers the commits of a rebase.
	firstPause = time.Second
	lastPause  = 16 * time.Second
	// overlap is how far a run looks back beyond the last one, for transcripts that were written late.
	overlap = 10 * time.Minute
	// maxTraced bounds the commits whose lines one run traces. Those that name their session are not counted.
	maxTraced = 500
)

// IsAutomatic reports whether sessions are archived after each commit and push.
func IsAutomatic(settings git.Settings) bool {
	values := append([]string{""}, settings["archive"]...)
	return git.IsTrue(values[len(values)-1])
}

// Keeper archives the sessions that a repository's commits are linked to. It runs behind a commit or a push.
type Keeper struct {
	Archive Archive
	Repo    git.Repo
	Store   *sessionstore.Store
	Agents  []Agent
	// CacheDir has each repository's locks and the time of its last run. Nothing is written to the
	// repository itself, which a test suite may be deleting just then.
	CacheDir string
	// Trace returns the ids of the local roots that made commits, or wrote their lines.
	Trace func(ctx context.Context, commits []string) (rootIDs []string, err error)
}

// Run copies the sessions of the commits since the last run. Their agents are often still writing,
// so it looks again, after ever longer pauses, until nothing is new or half a minute has passed.
func (k Keeper) Run(ctx context.Context) error {
	commonDir := k.Repo.CommonDir(ctx)
	stateDir := k.stateDir(commonDir)

	unlock, isOurTurn := awaitTurn(ctx, stateDir)
	if !isOurTurn {
		return nil
	}
	if !files.Exists(commonDir) {
		unlock()
		return os.RemoveAll(stateDir)
	}
	roots, err := k.saveLinked(ctx, filepath.Join(stateDir, "last-run"))
	unlock()

	for pause := 2 * firstPause; len(roots) > 0 && pause <= lastPause; pause *= 2 {
		if time.Sleep(pause); !files.Exists(stateDir) {
			break
		}
		if result, err := k.Archive.Save(ctx, k.Agents, roots); err != nil || result.Added+result.Updated == 0 {
			break
		}
	}
	return err
}

func (k Keeper) stateDir(commonDir string) string {
	return filepath.Join(k.CacheDir, fmt.Sprintf("%.8x", sha256.Sum256([]byte(commonDir))))
}

// pausedName is a file that a run writes as its first pause begins.
const pausedName = "paused"

// IsAboutToRun reports whether a run is in its first pause, and so will see every commit so far. In a
// rebase, that spares nearly every commit a process. It needs only Repo and CacheDir.
func (k Keeper) IsAboutToRun(ctx context.Context) bool {
	info, err := os.Stat(filepath.Join(k.stateDir(k.Repo.CommonDir(ctx)), pausedName))
	return err == nil && time.Since(info.ModTime()).Abs() < firstPause
}

// awaitTurn lets one run work and one wait. A third leaves its commit to the one that waits.
func awaitTurn(ctx context.Context, stateDir string) (unlock func(), isOurTurn bool) {
	moment, cancel := context.WithTimeout(ctx, firstPause/4)
	defer cancel()

	stopWaiting, err := files.Lock(moment, filepath.Join(stateDir, "waiting.lock"))
	if err != nil {
		return nil, false
	}
	defer stopWaiting()
	_ = os.WriteFile(filepath.Join(stateDir, pausedName), []byte("\n"), 0o600) // without it, more processes start

	// A home that was deleted meanwhile must not be made again.
	if time.Sleep(firstPause); !files.Exists(stateDir) {
		return nil, false
	}
	unlock, err = files.Lock(ctx, filepath.Join(stateDir, "working.lock"))
	return unlock, err == nil
}

// saveLinked returns the roots that it saved. The file lastRun has the time of the last run that left nothing out.
func (k Keeper) saveLinked(ctx context.Context, lastRun string) ([]sessionstore.Session, error) {
	started := time.Now()
	since := time.Unix(0, 0)
	if info, err := os.Stat(lastRun); err == nil {
		since = info.ModTime().Add(-overlap)
	}

	roots, searchErr := k.linkedSince(ctx, since)
	result, err := k.Archive.Save(ctx, k.Agents, roots)
	if err := errors.Join(searchErr, err); err != nil || len(result.Errors) > 0 {
		return roots, err
	}
	return roots, errors.Join(files.Create(lastRun, nil, 0o600), os.Chtimes(lastRun, started, started))
}

// linkedSince returns the trees of HEAD and of the commits since a time, and the archived ones that have gone on.
// With an error, it still returns those that it found.
func (k Keeper) linkedSince(ctx context.Context, since time.Time) ([]sessionstore.Session, error) {
	if err := k.Store.Refresh(ctx); err != nil {
		return nil, err
	}

	recent := []string{"--all", fmt.Sprint("--max-age=", since.Unix())}
	rootIDs, err := namedRoots(ctx, k.Repo, k.Store, recent...)
	if err != nil {
		return nil, err
	}

	commits, err := k.Repo.List(ctx, append(recent, fmt.Sprint("--max-count=", maxTraced))...)
	if err != nil {
		return nil, err
	}
	isByUser := k.Repo.IsByUser(ctx)
	var ids []string
	for _, commit := range commits {
		if isByUser(commit) && len(commit.Parents) < 2 {
			ids = append(ids, commit.SHA)
		}
	}

	// A commit may be given any date.
	if head, err := k.Repo.CommitID(ctx, "HEAD"); err == nil && !slices.Contains(ids, head) {
		ids = append(ids, head)
	}

	var traceErr error
	if len(ids) > 0 {
		var traced []string
		traced, traceErr = k.Trace(ctx, ids)
		for _, id := range traced {
			rootIDs[id] = true
		}
	}

	sessions, err := k.Store.All(ctx, sessionstore.Query{})
	for _, session := range sessions {
		if session.Time.Updated >= since.UnixMilli() && files.Exists(k.Archive.manifestPath(session.Agent, session.RootID)) {
			rootIDs[session.RootID] = true
		}
	}

	roots, lookUpErr := lookUpAll(ctx, k.Store, slices.Sorted(maps.Keys(rootIDs)))
	return roots, errors.Join(traceErr, err, lookUpErr)
}

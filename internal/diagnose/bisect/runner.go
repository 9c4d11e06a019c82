package bisect

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"provenance/internal/git"
	"provenance/internal/parse/cilog"
)

// Unless the user gives a timeout, it follows from how long the first run took.
const (
	timeoutFactor   = 10
	shortestTimeout = 2 * time.Minute
)

// Progress describes a run.
type Progress struct {
	// Number counts from 1.
	Number  int
	Purpose Purpose
	SHA     string
	// Without names the parts of the commit that are taken back, if any.
	Without string
	// Result says how it went. It is empty while the run goes on.
	Result string
}

// A version is the files of a commit, or of a commit without some of its parts.
type version struct {
	commit string
	// tree and without are empty for the commit as it is.
	tree, without string
}

func (v version) id() string { return cmp.Or(v.tree, v.commit) }

// A runner runs the user's command on versions, and remembers what came of it.
type runner struct {
	Request
	workspace *git.Workspace
	// prefix is the directory in which the command runs, from the top of the workspace.
	prefix string
	files  *cilog.Files

	// ready is the id of the version that is checked out and set up.
	ready     string
	all       []*run
	byVersion map[string][]*run
	counts    map[Purpose]int
}

// run runs the command once. Its progress tells of the failure in question, if there is one yet.
func (r *runner) run(ctx context.Context, v version, purpose Purpose, inQuestion *target) (*run, error) {
	progress := Progress{Number: len(r.all) + 1, Purpose: purpose, SHA: v.commit, Without: v.without}
	r.Progress(progress)

	start := time.Now()
	done, err := r.prepareAndRun(ctx, v)
	if err != nil {
		progress.Result = "stopped"
		r.Progress(progress)
		return nil, err
	}

	// Older code can hang, and so can code that lacks a line.
	if r.Timeout == 0 {
		r.Timeout = max(timeoutFactor*time.Since(start), shortestTimeout)
	}

	r.all = append(r.all, done)
	r.byVersion[v.id()] = append(r.byVersion[v.id()], done)
	r.counts[purpose]++

	progress.Result = done.summary()
	if inQuestion != nil {
		progress.Result = inQuestion.summaryOf(done, r.all)
	}
	r.Progress(progress)
	return done, nil
}

func (r *runner) prepareAndRun(ctx context.Context, v version) (*run, error) {
	dir := filepath.Join(r.workspace.Top, r.prefix)

	if r.ready != v.id() {
		r.ready = ""
		if err := r.workspace.Switch(v.commit, v.id()); err != nil {
			return nil, err
		}

		// A setup starts from nothing, so that it need not be repeatable. Without one, build caches stay.
		if err := r.workspace.Clean(r.Setup != ""); err != nil {
			return nil, err
		}

		if r.Setup != "" {
			setup, err := execute(ctx, dir, []string{"sh", "-c", r.Setup}, r.Timeout, r.files)
			if err != nil || !newRun(setup).succeeded() {
				return &run{obstacle: "the setup " + setup.complaint()}, err
			}
		}
		r.ready = v.id()
	}

	done, err := execute(ctx, dir, r.Command, r.Timeout, r.files)
	return newRun(done), err
}

// outcome returns what the runs on a version show of a failure, and how many of them show it.
func (r *runner) outcome(t target, v version) (outcome, int) {
	return t.outcomeOf(r.byVersion[v.id()], r.all)
}

package bisect

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"provenance/internal/base/lazy"
	"provenance/internal/diagnose/bisect/untracked"
	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
)

// maxNewFiles bounds the untracked files that count as uncommitted changes. More than that were not written by hand.
const maxNewFiles = 2000

// A testbed is the workspace, with all that makes the command behave there as it does in the user's checkout.
type testbed struct {
	workspace *git.Workspace
	// checkout is the top of the user's, and is empty in a bare repository.
	checkout string
	// prefix is the directory in which the command runs, from the top.
	prefix  string
	setup   string
	inPlace bool
	supply  *untracked.Supply
	// uncommitted are the paths whose changes count as one more commit.
	uncommitted []string
	// strayCode are the untracked files of code that lie beside every commit, in place.
	strayCode []string
	started   time.Time

	inCheckout, inWorkspace site
	// ready is the id of the version that is checked out and set up.
	ready string
	// commitOf has the commits of the range by their trees, so that the same files are never taken for others.
	commitOf map[string]string
}

// newTestbed takes the files of the range's last commit. endsAtHead says that the checkout is on that commit.
func newTestbed(
	ctx context.Context, user git.Repo, workspace *git.Workspace, request Request, paths []string, endsAtHead bool,
) (*testbed, error) {
	t := &testbed{workspace: workspace, setup: request.Setup, inPlace: request.InPlace, started: time.Now()}
	places, err := user.Line(ctx, "rev-parse", "--is-inside-work-tree", "--show-prefix")
	if err != nil {
		return nil, err
	}
	hasCheckout, prefix, _ := strings.Cut(places, "\n")
	t.prefix = prefix

	var status git.Status
	if hasCheckout == "true" {
		if t.checkout, err = user.Line(ctx, "rev-parse", "--show-toplevel"); err != nil {
			return nil, err
		}
		t.checkout = filepath.FromSlash(t.checkout)
		if status, err = user.Status(ctx); err != nil {
			return nil, err
		}
	}

	work, others := t.sortUntracked(status.Untracked)
	isCode := func(file string) bool {
		isNamed := strings.Contains(strings.Join(request.Command, " "), path.Base(file))
		return rank.IsCode(file) && !rank.IsTest(file) && !isNamed
	}
	switch {
	case t.inPlace:
		t.strayCode = slices.DeleteFunc(slices.Clone(work), func(file string) bool { return !isCode(file) })
	case endsAtHead:
		t.uncommitted = slices.Concat(status.Changed, work)
	default:
		others = append(others, slices.DeleteFunc(slices.Clone(work), isCode)...)
	}
	t.supply = untracked.New(t.checkout, workspace.Top, slices.Concat(status.Ignored, others))

	paths = slices.Compact(slices.Sorted(slices.Values(slices.Concat(paths, work))))
	files := cilog.NewFiles(paths)
	t.inCheckout = site{filepath.Join(t.checkout, prefix), commandEnvironment(), files}
	t.inWorkspace = site{filepath.Join(workspace.Top, prefix), commandEnvironment(), files}
	if !t.inPlace && t.checkout != "" {
		hasPython := slices.ContainsFunc(paths, func(file string) bool { return path.Ext(file) == ".py" })
		t.inWorkspace.environment, err = t.worktreeEnvironment(hasPython)
	}
	return t, err
}

var (
	installed = lazy.Regexp(`^(?:.*?/)??(?:node_modules|\.?venv)/`)
	notWork   = lazy.Regexp(`(?:^|/)(?:\.env[^/]*|__pycache__/.*|\.\w+_cache/.*)$|\.(?:log|md|out)$|/$`)
)

// sortUntracked tells the files that someone is working on from those that nobody has told git to ignore.
func (t *testbed) sortUntracked(paths []string) (work, others []string) {
	for _, file := range paths {
		isTestData := rank.IsTest(file) && !strings.HasSuffix(file, "/") && !strings.Contains(file, "__pycache__")
		switch dir := installed().FindString(file); {
		case dir != "":
			others = append(others, dir)
		case notWork().MatchString(file) && !isTestData,
			len(work) == maxNewFiles, untracked.IsLarge(filepath.Join(t.checkout, file)):
			others = append(others, file)
		default:
			work = append(work, file)
		}
	}
	return work, slices.Compact(others)
}

// execute is that of a [runner].
func (t *testbed) execute(ctx context.Context, v version, command []string, limit time.Duration) (*run, error) {
	where := t.inWorkspace
	if v == checkout {
		where = t.inCheckout
	} else if t.ready != v.id {
		t.ready = ""
		if obstacle, err := t.prepare(ctx, v, limit); obstacle != "" || err != nil {
			return &run{obstacle: obstacle}, err
		}
		t.ready = v.id
	}

	done, err := where.execute(ctx, command, limit)
	return newRun(done), err
}

func (t *testbed) prepare(ctx context.Context, v version, limit time.Duration) (obstacle string, err error) {
	if err := t.workspace.Switch(v.commit, v.id); err != nil {
		return "", err
	}

	// A setup starts from nothing, so that it need not be repeatable. Without one, build caches stay.
	if err := t.workspace.Clean(t.setup != ""); err != nil {
		return "", err
	}
	if t.setup != "" {
		setup, err := t.inWorkspace.execute(ctx, []string{"sh", "-c", t.setup}, limit)
		if err != nil || !newRun(setup).succeeded() {
			return "the setup " + setup.complaint(), err
		}
	}
	if t.inPlace {
		return "", nil
	}

	if err := t.workspace.FollowSubmodules(); err != nil {
		return err.Error(), nil
	}
	if err := t.supply.Provide(t.setup != ""); err != nil {
		return "", fmt.Errorf("give the worktree the checkout's untracked files: %w", err)
	}
	return "", nil
}

// addOutputs gives the runs the checkout's built files from now on, and reports whether that changes anything.
func (t *testbed) addOutputs() bool {
	if t.inPlace || t.supply.WithOutputs || len(t.supply.Outputs) == 0 {
		return false
	}
	t.supply.WithOutputs = true
	t.ready = ""
	return true
}

// learnTrees must come before alter.
func (t *testbed) learnTrees(ctx context.Context, commits []string) error {
	var names []string
	for _, commit := range commits {
		names = append(names, commit+"^{tree}")
	}

	t.commitOf = map[string]string{}
	for tree, err := range t.workspace.Repo().Objects(ctx, names) {
		if err != nil {
			return err
		}
		if _, isKnown := t.commitOf[tree.ID]; !isKnown {
			t.commitOf[tree.ID] = strings.TrimSuffix(tree.Name, "^{tree}")
		}
	}
	return nil
}

// alter returns a version without the paths removed, and with the files added. note says so in words.
func (t *testbed) alter(v version, note string, removed []string, added []git.File) (version, error) {
	tree, err := t.workspace.Alter(v.id, removed, added)
	altered := version{commit: v.commit, id: tree, label: v.label + " " + note}
	if commit, isKnown := t.commitOf[tree]; isKnown {
		altered.commit = commit
		altered.id = commit
	}
	return altered, err
}

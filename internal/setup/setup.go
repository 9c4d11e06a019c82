package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"provenance/hook"
	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/git"
)

// Installation is the hooks of the current repository or of all, with the agents' extensions.
type Installation struct {
	// Global selects all of the user's repositories instead. It needs git 2.54.
	Global bool
	// NewClones lets a Global installation do with an older git, for the repositories that are cloned from now on.
	NewClones bool
	// Archive turns on the archiving of sessions after each commit and push, unless the user has turned it off.
	Archive bool
	// Binary is the absolute path of the program that the hooks are to start.
	Binary string
	Agents []hook.Agent
	// SkillHomes are where the skill goes. Without any, it is left as it is.
	SkillHomes []SkillHome
}

// Change is one thing that was done.
type Change struct {
	// Action is a verb, such as "created" or "removed".
	Action string
	// Target is a file, or a key of git's configuration.
	Target string
	Note   string
}

// job is one run of an [Installation].
type job struct {
	Installation
	git.HookPaths // zero outside a repository
	repo          git.Repo
	version       git.Version
	uninstalling  bool
	changes       []Change
}

// start finds out about git and the repository. It also returns a usable job with [git.ErrNoRepository].
func (s Installation) start(ctx context.Context) (j *job, err error) {
	j = &job{Installation: s}
	if j.version, err = j.repo.Version(ctx); err != nil {
		return nil, err
	}

	j.HookPaths, err = j.repo.HookPaths(ctx)
	if s.Global && errors.Is(err, git.ErrNoRepository) {
		err = nil
	}
	return j, err
}

// otherWorktrees returns a job like this one for each of the repository's other worktrees that still exists.
func (j *job) otherWorktrees(ctx context.Context) []*job {
	tops, _ := j.repo.Worktrees(ctx) // outside a repository there are none

	var others []*job
	for _, top := range tops {
		repo := git.Repo{Dir: top}
		paths, err := repo.HookPaths(ctx)

		isOfThisRepository := err == nil && paths.CommonDir == j.CommonDir
		isBare := paths.Top == j.CommonDir
		if !isOfThisRepository || isBare || paths.Top == j.Top {
			continue
		}

		other := *j
		other.repo = repo
		other.HookPaths = paths
		other.changes = nil
		others = append(others, &other)
	}
	return others
}

func (j *job) record(action, target, note string) {
	j.changes = append(j.changes, Change{action, target, note})
}

// recordUnless records a change to a file, unless err says that it failed. It returns err.
func (j *job) recordUnless(err error, action, path string) error {
	if err == nil {
		j.record(action, path, "")
	}
	return err
}

// keep tells someone who uninstalls why a file stays.
func (j *job) keep(path, why string) {
	if j.uninstalling && !slices.Contains(j.changes, Change{"kept", path, why}) {
		j.record("kept", path, why)
	}
}

// Install makes commits get their trailers, and returns what it changed, also on failure. It
// changes nothing the second time. [Installation.Check] says whether git now runs the hooks.
func (s Installation) Install(ctx context.Context) ([]Change, error) {
	j, err := s.start(ctx)
	if err != nil {
		return nil, err
	}
	if s.Global && !s.NewClones && !j.version.HasConfigHooks() {
		err := fmt.Errorf("git %s cannot add a hook to every repository without switching off their own hooks",
			j.version)
		return nil, hint.Wrap(err, "run 'provenance setup', which covers this repository and new clones, or upgrade to git 2.54")
	}

	steps := []func(context.Context) error{
		j.installConfig, j.installFiles, j.followSharing, j.installTemplate, j.installExtensions,
		j.installSkills, j.forgetVariables, j.register,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return j.noteTracked(ctx), err
		}
	}
	return j.noteTracked(ctx), nil
}

// Uninstall puts back what was there before [Installation.Install], but for what another installation
// still needs. It returns what it changed, also on failure.
func (s Installation) Uninstall(ctx context.Context) ([]Change, error) {
	j, err := s.start(ctx)
	if err != nil {
		return nil, err
	}
	j.uninstalling = true

	// Each step is tried, so that one file that cannot be written does not keep the rest installed.
	err = errors.Join(j.removeConfig(ctx), j.removeFiles(ctx, nil), j.removeTemplate(ctx), j.forgetVariables(ctx))
	for _, other := range j.otherWorktrees(ctx) {
		other.changes = j.changes
		err = errors.Join(err, other.removeFiles(ctx, nil), other.forgetVariables(ctx))
		j.changes = other.changes
	}

	err = errors.Join(err, j.removeAgentFiles(ctx), j.register(ctx))
	return j.changes, err
}

// noteTracked returns the changes, with a note on each that git status will show.
func (j *job) noteTracked(ctx context.Context) []Change {
	for i, change := range j.changes {
		isUndone := change.Action == "removed" || change.Action == "restored"
		if isUndone || !j.inWorktree(change.Target) {
			continue
		}

		// If git fails, only a note is lost.
		status, _ := j.repo.Line(ctx,
			"--literal-pathspecs", "status", "--porcelain", "--untracked-files", "--", change.Target)
		switch {
		case strings.HasPrefix(status, "??"):
			j.changes[i].Note = "a new file of the project, safe to commit"
		case status != "":
			j.changes[i].Note = "a tracked file, safe to commit; a checkout without these lines is not stamped"
		}
	}
	return j.changes
}

// inWorktree reports whether path is among the project's files, and not in the git directory.
func (j *job) inWorktree(path string) bool {
	return j.Top != "" && files.IsWithin(j.Top, path) && !files.IsWithin(j.CommonDir, path)
}

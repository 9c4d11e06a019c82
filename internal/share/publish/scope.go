package publish

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/git"
	"provenance/internal/privacy/redact"
	"provenance/internal/trace/identity"
)

// A snapshot has this repository's pushed work, and no other. This file tells the redactor which that is.

// unpushedAge is how long before a session a local commit may have been made, and still be looked for in it.
const unpushedAge = 30 * 24 * time.Hour

func (p *publication) scopeOf(ctx context.Context, tree Candidate) (redact.Scope, error) {
	unpushed, err := p.unpushed(ctx, tree)
	if err != nil {
		return redact.Scope{}, fmt.Errorf("look for commits that are not pushed: %w", err)
	}
	return redact.Scope{Locate: p.locator(ctx, tree), Unpushed: unpushed}, nil
}

// locator returns a function that places the paths of a tree's calls, and remembers its answers.
func (p *publication) locator(ctx context.Context, tree Candidate) func(string) redact.Location {
	repository := identity.Of(ctx, p.sharer.repo)
	standIn := standInFor(repository, tree.Root.Location.Directory)

	var known sync.Map
	return func(path string) redact.Location {
		location, isKnown := known.Load(path)
		if !isKnown {
			location = locate(repository, standIn, path)
			known.Store(path, location)
		}
		return location.(redact.Location)
	}
}

// standInFor returns the directory that stood for the repository in a session that ran in none of its
// worktrees: another clone, or a place that is not on this machine, such as a container's. Otherwise it is "".
func standInFor(repository *identity.Repository, directory string) string {
	switch {
	case repository.HasWorktree(directory):
		return ""
	case !files.Exists(directory):
		return repository.Resolve(directory)[0]
	case repository.RelationOf(directory) == identity.Ours:
		return repository.CheckoutOf(directory)
	default:
		return ""
	}
}

func locate(repository *identity.Repository, standIn, path string) redact.Location {
	path = repository.Resolve(path)[0]

	// Where another variable leads is not known, and a device is no file.
	path = filepath.Clean(filepath.FromSlash(path))
	isAbsolute := filepath.IsAbs(path) || os.IsPathSeparator(path[0])
	if !isAbsolute || strings.HasPrefix(path, "/dev/") {
		return redact.Location{Name: filepath.ToSlash(path)}
	}

	top := repository.WorktreeOf(path)
	if standIn != "" && files.IsWithin(standIn, path) {
		top = standIn
	}
	if top != "" {
		name, _ := filepath.Rel(top, path) // it lies within
		return redact.Location{Name: filepath.ToSlash(name)}
	}

	info, err := os.Stat(path)
	return redact.Location{
		IsOutside:         true,
		InOtherRepository: isInCheckout(path),
		IsData:            err == nil && info.Mode().IsRegular() && info.Mode()&0o111 == 0,
		IsTemporary:       slices.Contains([]string{"/tmp", filepath.Clean(os.TempDir())}, filepath.Dir(path)),
	}
}

func isInCheckout(path string) bool {
	_, found := git.Locate(path)
	return found
}

// unpushed returns the code of the commits on local branches that the readers of the snapshots do not get.
func (p *publication) unpushed(ctx context.Context, tree Candidate) (redact.Unpushed, error) {
	repo := p.sharer.repo
	public, err := p.publicTips(ctx, tree)
	if err != nil {
		return redact.Unpushed{}, err
	}

	since := time.UnixMilli(tree.Root.Time.Created).Add(-unpushedAge).Unix()
	input := "^" + strings.Join(public, "\n^") + "\n"
	out, err := repo.Pipe(ctx, []byte(input), "rev-list", "--ignore-missing", "--no-merges",
		fmt.Sprint("--max-age=", max(since, 0)), "--branches", "HEAD", "--stdin")
	if err != nil || len(out) == 0 {
		return redact.Unpushed{}, err
	}

	changes, err := changesOf(ctx, repo, strings.Fields(string(out)))
	if err != nil {
		return redact.Unpushed{}, err
	}
	pushed, err := pushedTexts(ctx, repo, tree.commits(), public, changes)
	return redact.NewUnpushed(changes, pushed), err
}

// commits returns those that the tree is published for.
func (c Candidate) commits() (commits []string) {
	for _, m := range c.mentions {
		if m.commit != "" && !slices.Contains(commits, m.commit) {
			commits = append(commits, m.commit)
		}
	}
	return commits
}

// publicTips returns the commits whose history a snapshot may show, with the tree's own first.
func (p *publication) publicTips(ctx context.Context, tree Candidate) ([]string, error) {
	s := p.sharer
	own := tree.commits()
	slices.SortStableFunc(own, func(a, _ string) int {
		if a == tree.Commit {
			return -1
		}
		return 0
	})
	if len(own) == 0 {
		own = []string{"HEAD"} // a person named the session
	}

	remotes := s.setup.Remotes()
	if s.Enabled() && !s.IsSeparate(ctx) {
		remotes = s.setup.RemotesAt(s.Terms().URL)
	}
	if len(remotes) == 0 {
		return own, nil
	}

	args := []string{"for-each-ref", "--sort=-committerdate", "--format=%(objectname)"}
	for _, name := range remotes {
		args = append(args, "refs/remotes/"+name+"/")
	}
	tracked, err := s.repo.Output(ctx, args...)
	return append(own, strings.Fields(string(tracked))...), err
}

// changesOf returns the lines that commits add.
func changesOf(ctx context.Context, repo git.Repo, names []string) (changes []redact.Change, err error) {
	commits, err := repo.CommitsByName(ctx, names)
	if err != nil {
		return nil, err
	}

	for _, diff := range repo.Diffs(ctx, slices.Collect(maps.Values(commits))) {
		if diff.Err != nil {
			return nil, diff.Err
		}
		for _, file := range diff.Files {
			change := redact.Change{File: file.Path, Time: diff.Commit.CommitTime.UnixMilli() + 999}
			for _, hunk := range file.Hunks {
				for _, line := range hunk.Lines {
					if added, isAdded := strings.CutPrefix(line, "+"); isAdded {
						change.Lines = append(change.Lines, added)
					}
				}
			}
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// pushedTexts returns what the tree's own commits add, and the changed files as the latest tips have
// them. So a branch that was squashed or picked onto the remote withholds nothing.
func pushedTexts(ctx context.Context, repo git.Repo, own, tips []string, changes []redact.Change) ([]string, error) {
	const maxTips = 8

	added, err := changesOf(ctx, repo, own)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, change := range added {
		texts = append(texts, change.Lines...)
	}

	names := map[string]bool{}
	for _, tip := range tips[:min(len(tips), len(own)+maxTips)] {
		for _, change := range changes {
			names[tip+":"+change.File] = true
		}
	}

	seen := map[string]bool{}
	for file, err := range repo.Objects(ctx, slices.Sorted(maps.Keys(names))) {
		if err != nil {
			return nil, err
		}
		if file.Type == "blob" && !seen[file.ID] {
			seen[file.ID] = true
			texts = append(texts, string(file.Data))
		}
	}
	return texts, nil
}

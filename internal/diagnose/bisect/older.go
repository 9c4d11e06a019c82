package bisect

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/diagnose/bisect/untracked"
	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
)

var (
	// installedFrom matches the files that say what to install. Go and cargo follow theirs by themselves.
	installedFrom = lazy.Regexp(`(?:^|/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|` +
		`(?:yarn|poetry|uv|pdm|Pipfile|Gemfile|composer|mix)\.lock|requirements[^/]*\.txt)$`)
	// toolSettings are code that is loaded before any test.
	toolSettings = lazy.Regexp(`(?:\.config\.\w+|(?:^|/)(?:\.\w+rc\.\w+|setup\.py|manage\.py))$`)
)

// questionOlder makes a failure at the start of the range undecided, unless the runs there had that commit's own code.
func (b *bisection) questionOlder(ctx context.Context, s *search, start int, finding *Finding) error {
	doubt, candidates, err := b.doubtOfOlder(ctx, s, start)
	if doubt != "" {
		finding.Verdict = Undecided
		finding.Candidates = candidates
		finding.Reasons = []string{finding.Reasons[0], doubt}
	}
	return err
}

func (b *bisection) doubtOfOlder(ctx context.Context, s *search, start int) (doubt string, ids []string, err error) {
	t := s.target
	switch unnamed := t.unrecognised; {
	case unnamed != nil && unnamed.lacksProgram():
		return "but a program cannot be started, so the tests may never have run; install it, or give --setup", nil, nil
	case !t.isNamedTest() && lacksModule().MatchString(t.Message+t.Output):
		return "but a module is missing, so the tests may never have run; install it, or give --setup", nil, nil
	case unnamed != nil && s.carried != nil:
		const doubt = "but only with the tests of %s, and the output does not say which of them fails, or why"
		return fmt.Sprintf(doubt, s.name(s.carried.origin)), s.idsOf([]int{s.carried.origin}), nil
	}

	changed, err := b.changedSince(ctx, start)
	if err != nil {
		return "", nil, err
	}
	if stale := b.notFollowed(changed); len(stale) > 0 {
		const doubt = "but the range changes %s, and every run had what is installed now; --setup must install each commit's own"
		ids, err := b.commitsChanging(ctx, stale)
		return fmt.Sprintf(doubt, listOf(stale)), ids, err
	}
	if stale := b.notRebuilt(changed); len(stale) > 0 {
		const doubt = "but every run had %s as it was built in the checkout; --setup must build each commit's own"
		return fmt.Sprintf(doubt, listOf(stale)), nil, nil
	}

	if stray := b.testbed.strayCode; len(stray) > 0 {
		return "but every run had the untracked " + listOf(stray) + "; leave out --in-place", nil, nil
	}

	if usesCode, err := b.usesCode(ctx, s, start); usesCode || err != nil {
		return "", nil, err
	}
	advice := "give --in-place, or a --setup that builds or installs it"
	if b.testbed.inPlace {
		advice = "give a --setup that builds or installs it"
	}
	return "but it fails just so with the code deleted, so it may be using a copy from elsewhere; " + advice, nil, nil
}

// changedSince returns the files in which the last commit differs from another, as the last one has them.
func (b *bisection) changedSince(ctx context.Context, commit int) (changed []git.File, err error) {
	raw, err := b.testbed.workspace.Repo().Output(ctx,
		"diff-tree", "-r", "--raw", "-z", "--diff-filter=d", b.graph.ids[commit], b.graph.ids[tip])

	// An entry is ":MODE MODE ID ID STATUS", and then the path.
	for fields := strings.Split(string(raw), "\x00"); len(fields) > 1; fields = fields[2:] {
		changed = append(changed, git.File{Path: fields[1], Mode: strings.Fields(fields[0])[1]})
	}
	return changed, err
}

// notFollowed returns the lock files and submodules that change while what they stand for stays as it is.
func (b *bisection) notFollowed(changed []git.File) (paths []string) {
	for _, file := range changed {
		isLeftAlone := installedFrom().MatchString(file.Path) || (file.IsSubmodule() && b.testbed.inPlace)
		if isLeftAlone && b.testbed.setup == "" {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// notRebuilt returns the built files that the runs had and did not write, if what they are built from may change.
func (b *bisection) notRebuilt(changed []git.File) []string {
	isSource := func(file git.File) bool { return !rank.IsDocumentation(file.Path) && !rank.IsTest(file.Path) }
	if !slices.ContainsFunc(changed, isSource) {
		return nil
	}

	return slices.DeleteFunc(slices.Clone(b.testbed.supply.Outputs), func(output string) bool {
		return !untracked.IsStale(filepath.Join(b.testbed.workspace.Top, output), b.testbed.started)
	})
}

// commitsChanging returns the commits of the range that change any of some paths.
func (b *bisection) commitsChanging(ctx context.Context, paths []string) ([]string, error) {
	ids := b.graph.ids[:b.graph.inRange]
	out, err := b.testbed.workspace.Repo().Pipe(ctx, []byte(strings.Join(ids, "\n")+"\n"),
		append([]string{"diff-tree", "--stdin", "-r", "-s", "--"}, paths...)...)

	var commits []int
	for id := range strings.FieldsSeq(string(out)) {
		commits = append(commits, slices.Index(ids, id))
	}
	return b.graph.idsOf(commits), err
}

// usesCode runs a commit with its code deleted. If the failure stays the same, the code that fails lies elsewhere.
func (b *bisection) usesCode(ctx context.Context, s *search, commit int) (bool, error) {
	paths, err := b.testbed.workspace.Repo().Files(ctx, b.graph.ids[commit])
	if err != nil {
		return false, err
	}
	scripts := b.scripts()
	paths = slices.DeleteFunc(paths, func(file string) bool {
		return !rank.IsCode(file) || rank.IsTest(file) || slices.Contains(scripts, file) || toolSettings().MatchString(file)
	})

	// Beside other code, shell scripts start the tests, which would tell nothing if they did not start.
	isShell := func(file string) bool { return path.Ext(file) == ".sh" }
	if others := slices.DeleteFunc(slices.Clone(paths), isShell); len(others) > 0 {
		paths = others
	}

	// A compiler or a linter names the file that it has read.
	isDiagnostic := s.target.Test == "" && s.target.File != ""
	if len(paths) == 0 || isDiagnostic {
		return true, nil
	}
	emptied, err := b.testbed.alter(s.version(commit), "without its code", paths, nil)
	if err != nil {
		return false, err
	}
	if len(b.runner.byVersion[emptied.id]) == 0 {
		if _, err := b.runner.run(ctx, emptied, Confirm, &s.target); err != nil {
			return false, err
		}
	}
	found, _ := b.runner.outcome(s.target, emptied)
	return found != fails, nil
}

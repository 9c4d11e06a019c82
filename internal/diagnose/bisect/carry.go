package bisect

import (
	"context"
	"path"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
	"provenance/internal/parse/patch"
)

// A carriedTest is what a commit changed of a failing test, to be tried on the commits that lack it.
type carriedTest struct {
	testbed *testbed
	origin  int
	// parts are those of the test, and others the rest of the commit.
	parts, others []part
	// isNew is false if the commit rewrote a test that was there. cameWithCode is true if it changed more than tests.
	isNew, cameWithCode bool
}

var (
	// beforeScript matches the words of a command line after which a program is named.
	beforeScript = lazy.Regexp(`(?:^|[;&|]|(?:^|/)(?:sh|bash|python[\d.]*|node|ruby|perl))$`)
	testFile     = lazy.Regexp(`(?:^|/)test_[^/]*$|(?:[._](?:test|spec)|Tests?)\.\w+$`)
)

// scripts returns the paths, from the top, that the command may run.
func (b *bisection) scripts() (paths []string) {
	previous := ""
	for word := range strings.FieldsSeq(strings.Join(b.runner.Command, " ")) {
		if strings.HasPrefix(word, "-") {
			continue
		}
		if beforeScript().MatchString(previous) {
			paths = append(paths, path.Join(b.testbed.prefix, strings.TrimSuffix(word, ";")))
		}
		previous = word
	}
	return paths
}

// testIn returns what a commit changed of a test, with its data and helpers, or nil if it changed nothing of it.
func (b *bisection) testIn(ctx context.Context, commit int, t target) (*carriedTest, error) {
	if len(b.graph.parents[commit]) != 1 || (!t.isNamedTest() && t.unrecognised == nil) {
		return nil, nil
	}
	parts, err := b.partsOf(ctx, b.graph.parents[commit][0], commit)
	if err != nil {
		return nil, err
	}

	own := t.testFiles()
	scripts := b.scripts()
	test := &carriedTest{testbed: b.testbed, origin: commit}
	for _, p := range parts {
		file := p.file.path()
		isOtherTest := testFile().MatchString(file) && len(own) > 0 && !slices.Contains(own, file)
		isNewScript := slices.Contains(scripts, file) && p.isFile && p.onlyAdds()

		if (rank.IsTest(file) && !isOtherTest) || t.isWrittenIn(p) || isNewScript {
			test.parts = append(test.parts, p)
		} else {
			test.others = append(test.others, p)
			test.cameWithCode = test.cameWithCode || (!rank.IsTest(file) && !p.isInert())
		}
	}
	if len(test.parts) == 0 {
		return nil, nil
	}

	changesOlder := func(p part) bool { return !p.onlyAdds() }
	test.isNew = slices.ContainsFunc(test.parts, t.isWrittenIn) || !slices.ContainsFunc(test.parts, changesOlder)
	return test, nil
}

// newTest returns the test if a commit of the range wrote it, which saves the runs that would find that commit.
func (b *bisection) newTest(ctx context.Context, t target) (*carriedTest, error) {
	sought := map[string]string{} // a file, and the text that it must have
	for _, file := range b.scripts() {
		sought[file] = ""
	}
	if files := t.testFiles(); len(files) > 0 && t.isNamedTest() {
		sought[files[len(files)-1]] = nameInSource(t.Test)
	}

	var names []string
	for _, id := range b.graph.ids {
		for file := range sought {
			names = append(names, id+":"+file)
		}
	}
	has := map[string]int{}
	for object, err := range b.testbed.workspace.Repo().Objects(ctx, names) {
		if err != nil {
			return nil, err
		}
		id, file, _ := strings.Cut(object.Name, ":")
		if object.Type == "blob" && hasWord([]string{string(object.Data)}, sought[file]) {
			has[id]++
		}
	}

	isWhole := func(commit int) bool { return has[b.graph.ids[commit]] >= has[b.graph.ids[tip]] }
	for commit := range b.graph.inRange {
		if isWhole(commit) && !slices.ContainsFunc(b.graph.parents[commit], isWhole) {
			test, err := b.testIn(ctx, commit, t)
			if test == nil || err != nil || !test.isNew || slices.ContainsFunc(test.others, t.isRemovedIn) {
				return nil, err
			}
			return test, nil
		}
	}
	return nil, nil
}

// asFiles gives a version the test's files whole. A file that also has code gets only the test's lines.
func (c *carriedTest) asFiles(ctx context.Context, v version) (version, error) {
	return c.carryTo(ctx, v, func(file string) bool { return !rank.IsTest(file) })
}

// asPatch gives it only the changed lines, for when the files' other tests do not build there.
func (c *carriedTest) asPatch(ctx context.Context, v version) (version, error) {
	return c.carryTo(ctx, v, func(string) bool { return true })
}

func (c *carriedTest) carryTo(ctx context.Context, v version, isPatched func(file string) bool) (version, error) {
	var removed []string
	var added []git.File
	for _, parts := range byFile(c.parts) {
		file := parts[0].file
		if file.Before.Path != "" {
			removed = append(removed, file.Before.Path)
		}

		carried := file.After
		if file.hasLineParts() && isPatched(file.path()) {
			var err error
			if carried.ID, err = c.patched(ctx, v, parts); err != nil {
				return version{}, err
			}
		}
		if carried.Path != "" {
			added = append(added, carried)
		}
	}
	return c.testbed.alter(v, "with the test", removed, added)
}

// patched stores a version's file with the test's lines put in, and returns its id.
func (c *carriedTest) patched(ctx context.Context, v version, parts []part) (string, error) {
	workspace := c.testbed.workspace
	file := parts[0].file
	content := strings.Join(file.before, "")

	for older, err := range workspace.Repo().Objects(ctx, []string{v.id + ":" + file.Before.Path}) {
		if err != nil {
			return "", err
		}
		if older.Type == "blob" {
			content = string(older.Data)
		}
	}
	return workspace.Store(applyTo(content, parts))
}

// applyTo makes the changes of some parts in an older version of their file. Unlike a merge, it has no conflicts,
// and so never brings along the neighbours of a test that the older version lacks.
func applyTo(older string, parts []part) string {
	var lines []string
	at := 0 // the next line of the file that the parts were made in
	insert := func() {
		for _, p := range parts {
			if !p.isFile && p.removed.start == at {
				lines = append(lines, p.addedLines()...)
			}
		}
	}
	isRemoved := func(p part) bool { return p.removed.start <= at && at < p.removed.end }

	for _, line := range patch.Diff(strings.Join(parts[0].file.before, ""), older) {
		if line.Op == patch.Add {
			lines = append(lines, line.Text)
			continue
		}

		insert()
		if line.Op == patch.Keep && !slices.ContainsFunc(parts, isRemoved) {
			lines = append(lines, line.Text)
		}
		at++
	}
	insert()
	return joinLines(lines)
}

func (c *carriedTest) has(file string) bool {
	return slices.ContainsFunc(c.parts, func(p part) bool { return p.file.path() == file })
}

// failsToBuildIn reports whether it is the test's own files that kept a run from testing anything.
func (c *carriedTest) failsToBuildIn(r *run) bool {
	return slices.ContainsFunc(r.Failures, func(failure cilog.Failure) bool {
		isOwn := c.has(failure.File) || c.has(failure.Test)
		return isOwn && isBlocker(failure)
	})
}

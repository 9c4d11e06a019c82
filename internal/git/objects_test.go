package git_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/internal/git"
	"provenance/internal/testenv"
)

// historyOfFiles has one commit, with a small file and one that is larger than a pipe holds.
func historyOfFiles(t *testing.T) *git.History {
	t.Helper()
	dir := testenv.Isolate(t)
	testenv.WriteFile(t, filepath.Join(dir, "small"), "small")
	testenv.WriteFile(t, filepath.Join(dir, "large"), strings.Repeat("large\n", 100_000))
	testenv.Git(t, dir, "init")
	testenv.Git(t, dir, "add", "small", "large")
	testenv.Git(t, dir, "commit", "-m", "first")

	history := git.NewHistory(dir, true)
	t.Cleanup(history.Close)
	return history
}

func wantContents(t *testing.T, history *git.History, names []string, want ...string) {
	t.Helper()
	var got []string
	for object, err := range history.Objects(t.Context(), names) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, string(object.Data))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%.80q: got %.80q, want %.80q", names, got, want)
	}
}

func TestHistoryReadsObjectsWithOneProcess(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads many objects")
	}

	history := historyOfFiles(t)
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)

	const many = 20_000
	wantContents(t, history, slices.Repeat([]string{"HEAD:small"}, many), slices.Repeat([]string{"small"}, many)...)
	wantContents(t, history, []string{"HEAD:no such\nfile\n", "HEAD:small"}, "", "small")

	// The process that is kept sees what has changed since it started.
	testenv.WriteFile(t, filepath.Join(history.Dir, "small"), "changed")
	testenv.Git(t, history.Dir, "commit", "-am", "second")
	testenv.Git(t, history.Dir, "gc")
	wantContents(t, history, []string{"HEAD:small"}, "changed")

	commands, err := os.ReadFile(trace)
	if count := strings.Count(string(commands), "git cat-file"); err != nil || count != 1 {
		t.Errorf("git cat-file was started %d times, want once (%v)", count, err)
	}
}

func TestAnUnfinishedReadLeavesNothingForTheNext(t *testing.T) {
	history := historyOfFiles(t)
	small := []string{"HEAD:small"}
	large := slices.Repeat([]string{"HEAD:large"}, 5)

	for range history.Objects(t.Context(), large) {
		wantContents(t, history, small, "small")
		break
	}
	wantContents(t, history, small, "small")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range history.Objects(ctx, large) {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("a cancelled read ended with %v", last)
	}
	wantContents(t, history, small, "small")

	// Git takes this for two names.
	wantContents(t, history, []string{"HEAD:small\x00HEAD:large"}, "small")
	wantContents(t, history, small, "small")
}

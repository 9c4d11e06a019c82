package git_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"provenance/internal/git"
	"provenance/internal/testenv"
)

func filesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestHistoryDeepensWithoutTouchingTheClone(t *testing.T) {
	for name, options := range map[string]struct{ init, clone string }{
		"plain":    {"--object-format=sha1", "--no-tags"},
		"sha256":   {"--object-format=sha256", "--no-tags"},
		"blobless": {"--object-format=sha1", "--filter=blob:none"},
	} {
		t.Run(name, func(t *testing.T) {
			home := testenv.Isolate(t)
			upstream, clone := filepath.Join(home, "upstream"), filepath.Join(home, "clone")
			testenv.Git(t, home, "init", options.init, upstream)
			testenv.Git(t, upstream, "config", "uploadpack.allowFilter", "true")
			for _, content := range []string{"one", "two", "three"} {
				testenv.WriteFile(t, filepath.Join(upstream, "dir", "file"), content)
				testenv.Git(t, upstream, "add", ".")
				testenv.Git(t, upstream, "commit", "-m", content)
			}
			testenv.Git(t, home, "clone", "--depth=1", options.clone, "--origin=forge", "file://"+upstream, clone)
			// The way to the remote is known only to this git directory, as a CI job's credentials are.
			testenv.Git(t, clone, "remote", "set-url", "forge", "alias:upstream")
			testenv.WriteFile(t, filepath.Join(home, "work.config"), "[url \"../\"]\ninsteadOf = alias:\n")
			testenv.Git(t, home, "config", "--global", "includeIf.gitdir:clone/.path", "work.config")
			before := filesUnder(t, clone)

			view := git.History{Repo: git.Repo{Dir: filepath.Join(clone, "dir")}}
			defer view.Close()
			if err := view.Deepen(t.Context(), 3, testenv.Git(t, upstream, "rev-parse", "HEAD")); err != nil {
				t.Fatal(err)
			}
			for _, revision := range []string{"HEAD~2", "forge/main~2"} {
				if got, err := view.Line(t.Context(), "show", revision+":dir/file"); got != "one" {
					t.Errorf("%s: got %q, %v", revision, got, err)
				}
			}
			if !reflect.DeepEqual(before, filesUnder(t, clone)) {
				t.Error("the clone changed")
			}
		})
	}
}

func TestFetchGivesUpOnAStalledRemote(t *testing.T) {
	home := testenv.Isolate(t)
	testenv.Git(t, home, "init")
	testenv.Git(t, home, "config", "remote.slow.url", ".")
	testenv.Git(t, home, "config", "remote.slow.uploadpack", "sleep 600; :")
	err := git.Repo{Dir: home}.Fetch(t.Context(), git.Remote{Name: "slow", Timeout: 1e8}, 0, "main")
	if err == nil || !strings.Contains(err.Error(), "no answer within 100ms") {
		t.Errorf("got %v", err)
	}
}

func TestHistoryFindsARangeWhoseBaseIsFarAhead(t *testing.T) {
	home := testenv.Isolate(t)
	upstream, clone := filepath.Join(home, "upstream"), filepath.Join(home, "clone")
	testenv.Git(t, home, "init", upstream)
	var stream strings.Builder
	commit := func(branch string, n int, parents string) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\nmark :%d\ncommitter Dev <dev@example.com> %[2]d +0000\ndata <<.\n%[1]s\n.\n%[3]s\n", branch, n, parents)
	}
	for n := 1; n <= 100; n++ {
		commit("main", n, "")
	}
	commit("topic", 101, "from :5\n")
	commit("topic", 102, "")
	commit("main", 103, "merge :102\n")
	if _, err := (git.Repo{Dir: upstream}).Pipe(t.Context(), []byte(stream.String()), "fast-import"); err != nil {
		t.Fatal(err)
	}
	testenv.Git(t, home, "clone", "--depth=1", "file://"+upstream, clone)
	parents := strings.Fields(testenv.Git(t, upstream, "rev-parse", "main^@"))

	offline := git.History{Repo: git.Repo{Dir: clone}, NoFetch: true}
	if _, err := offline.Between(t.Context(), parents[:1], parents[1:]); !errors.Is(err, git.ErrIncomplete) {
		t.Errorf("with NoFetch: got %v", err)
	}
	history := git.History{Repo: git.Repo{Dir: clone}}
	defer history.Close()
	got, err := history.Between(t.Context(), parents[:1], parents[1:])
	if err != nil || len(got) != 2 || got[0].Subject != "topic" || got[1].Subject != "topic" {
		t.Errorf("got %v, %v", got, err)
	}
}

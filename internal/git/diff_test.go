package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/internal/testenv"
)

// After is never read from git, but made of Before and the hunks.
func TestAFilesContentsAreRebuiltByteForByte(t *testing.T) {
	testenv.Isolate(t)
	repo := Repo{Dir: t.TempDir()}
	testenv.Git(t, repo.Dir, "init", "-q")

	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a\n", "b\n", "\n", "c\r\n", "\r", "d", "\xff\n", "-- a\n", "@@ -1 +1 @@\n", "\\ No newline at end of file\n"}
	history := NewHistory(repo.Dir, true)
	defer history.Close()

	// From the second commit on, some of the earlier contents are those that were rebuilt for the one before.
	var before, after map[string]string
	for range 3 {
		before, after = after, map[string]string{}
		for i := range 300 {
			var text strings.Builder
			for range random.IntN(8) {
				text.WriteString(pieces[random.IntN(len(pieces))])
			}
			after[fmt.Sprint(i)] = text.String()
			testenv.WriteFile(t, filepath.Join(repo.Dir, fmt.Sprint(i)), text.String())
		}
		testenv.Git(t, repo.Dir, "add", "-A")
		testenv.Git(t, repo.Dir, "commit", "-qm", "Change")

		commits, err := repo.Commits(t.Context(), []string{"HEAD"})
		if err != nil {
			t.Fatal(err)
		}
		diff := repo.Diffs(t.Context(), commits)[commits[0].SHA]
		var files []*FileDiff
		for i := range diff.Files {
			files = append(files, &diff.Files[i])
		}
		if err := history.ReadContents(t.Context(), files); err != nil || len(files) < 250 {
			t.Fatal(len(files), diff.Err, err)
		}

		for _, file := range files {
			if file.Before != before[file.Path] || file.After != after[file.Path] {
				t.Errorf("%q to %q was read as %q to %q", before[file.Path], after[file.Path], file.Before, file.After)
			}
		}
	}
}

func TestAMissingObjectCostsOneDiff(t *testing.T) {
	testenv.Isolate(t)
	repo := Repo{Dir: t.TempDir()}
	testenv.Git(t, repo.Dir, "init", "-q")
	for _, name := range []string{"a", "b", "c", "d"} {
		testenv.WriteFile(t, filepath.Join(repo.Dir, name), name+"\n"+patchEnd+"\n")
		testenv.Git(t, repo.Dir, "add", name)
		testenv.Git(t, repo.Dir, "commit", "-qm", name)
	}
	commits, err := repo.List(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	testenv.Git(t, repo.Dir, "rm", "-q", "c") // or git would read that copy
	lost, _ := repo.Line(t.Context(), "rev-parse", "HEAD:c")
	if err := os.Remove(filepath.Join(repo.Dir, ".git", "objects", lost[:2], lost[2:])); err != nil {
		t.Fatal(err)
	}

	var got []string
	for i, diff := range repo.EachDiff(t.Context(), commits) {
		got = append(got, fmt.Sprint(i, " ", diff.Commit.Subject, " ", diff.Err != nil))
		for _, file := range diff.Files {
			got[i] += fmt.Sprint(" ", file.Path, file.Added)
		}
	}
	if want := []string{"0 d false d[1 2]", "1 c true", "2 b false b[1 2]", "3 a false a[1 2]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

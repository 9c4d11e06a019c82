package git

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"provenance/internal/testenv"
)

func TestChanges(t *testing.T) {
	testenv.Isolate(t)
	dir := t.TempDir()
	testenv.Git(t, dir, "init", "-q")
	commit := func(files map[string]string) string {
		for name, content := range files {
			testenv.WriteFile(t, filepath.Join(dir, name), content)
		}
		testenv.Git(t, dir, "add", "-A")
		testenv.Git(t, dir, "commit", "-qm", "Change")
		return testenv.Git(t, dir, "rev-parse", "HEAD")
	}
	first := commit(map[string]string{"old name": "1\n2\n3\n4\n5\n", "ü\tb": "-- x\r\n++ y"})
	if err := os.Remove(filepath.Join(dir, "old name")); err != nil {
		t.Fatal(err)
	}
	second := commit(map[string]string{"new näme": "1\n2\n3\n4\n6\n", "image": "\x00"})
	changes, err := Repo{Dir: dir}.Changes(t.Context(), []string{first, second}, 6)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, commit := range []*Changes{changes[first], changes[second]} {
		for _, file := range commit.Files {
			fmt.Fprintf(&got, "%s<%s binary=%t", file.Path, file.From, file.IsBinary)
			for _, hunk := range file.Hunks {
				fmt.Fprint(&got, " ", hunk.OldStart, hunk.Start, hunk.Lines)
			}
			got.WriteString("; ")
		}
		fmt.Fprintln(&got, "cut:", commit.Cut)
	}
	const want = "old name< binary=false 0 1 [+1 +2 +3 +4 +5]; ü\tb< binary=false 0 1 [+-- x]; cut: true\n" +
		"image< binary=true; new näme<old name binary=false 3 3 [ 3  4 -5 +6]; cut: false\n"
	if got := got.String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func FuzzReadChanges(f *testing.F) {
	f.Add("diff --git \"a\\tb\" \"a\\tb\"\nrename from a\nrename to b\n--- a\n+++ b\n@@ -1 +1,2 @@\n-x\n+y\n\\ No newline")
	f.Fuzz(func(t *testing.T, patch string) {
		changes, err := readChanges(bufio.NewReader(strings.NewReader(patch+"\n"+patchEnd+"\n")), 3)
		if err != nil {
			t.Fatal(err)
		}
		lines := 0
		for _, file := range changes.Files {
			for _, hunk := range file.Hunks {
				lines += len(hunk.Lines)
			}
		}
		if lines > 3 {
			t.Errorf("kept %d lines", lines)
		}
	})
}

package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"provenance/internal/testenv"
)

func FuzzBlockComesOutAgain(f *testing.F) {
	for _, seed := range []string{
		"", "#!/bin/sh", "#!/bin/sh\n", "#!/bin/sh\r\nnpm test\r\n",
		"\ufeffa: b", "# note\n---\na: b\n", "---", blockEnd,
	} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, yaml bool) {
		if strings.Contains(text, blockStart) || strings.Contains(text, madeHere) {
			t.Skip()
		}
		path := filepath.Join(t.TempDir(), map[bool]string{true: "file.yml", false: "file"}[yaml])
		testenv.WriteFile(t, path, text)
		var j job
		for _, lines := range []string{"old\n", "new\n", "new\n"} {
			if err := j.putBlock(path, lines, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if err := j.dropBlock(t.Context(), path); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); string(got) != text || len(j.changes) != 3 {
			t.Errorf("got %q after %v, want %q after three changes", got, j.changes, text)
		}
	})
}

package opencode

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/internal/testenv"
)

func TestOnlyV1GetsItsPromptInTheSmallInterface(t *testing.T) {
	const (
		v1    = "node_modules/opencode-ai/bin"
		v2    = "node_modules/@opencode/cli/bin"
		other = "bin"
	)
	for _, test := range []struct {
		recording string
		path      []string
		wantMini  bool
	}{
		{"v1", []string{other}, true},
		{"v2", []string{other}, false},
		{"v2", []string{v1, v2}, true},
		{"v1", []string{v2, v1}, false},
	} {
		recorded(t, test.recording, "")

		var dirs []string
		for _, dir := range test.path {
			dir = filepath.Join(t.TempDir(), dir)
			testenv.WriteFile(t, filepath.Join(dir, "opencode"), "")
			dirs = append(dirs, dir)
		}
		t.Setenv("PATH", strings.Join(dirs, string(filepath.ListSeparator)))

		if got := New(nil).Prompt("Fix it."); slices.Contains(got, "--mini") != test.wantMini {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}

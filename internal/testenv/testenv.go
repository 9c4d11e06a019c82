// Package testenv gives tests a home of their own, real git and the recorded agent stores.
package testenv

import (
	"bytes"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const gitConfig = `[user]
	name = Dev
	email = dev@example.com
[init]
	defaultBranch = main
[gc]
	auto = 0
[maintenance]
	auto = false
`

// NewHome makes a home directory with a git identity, and returns the variables that select it.
func NewHome(home string) ([]string, error) {
	if err := os.MkdirAll(home, 0o755); err != nil {
		return nil, err
	}

	variables := []string{
		"HOME=" + home,
		"TZ=UTC",
		"GIT_CONFIG_NOSYSTEM=1",
		"GORACE=atexit_sleep_ms=0", // or each command that is built with -race waits a second before it exits
		// A repository that happens to lie above the test's directory must not be found.
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(filepath.Dir(home)),
	}
	return variables, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o644)
}

// Isolate gives the test a new home, which it returns, and an environment with little else but PATH.
func Isolate(t testing.TB) string {
	t.Helper()
	home := filepath.Join(t.TempDir(), "home")
	variables, err := NewHome(home)
	if err != nil {
		t.Fatal(err)
	}

	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "PATH" && name != "TMPDIR" {
			t.Setenv(name, "") // registers the restore
			if err := os.Unsetenv(name); err != nil {
				t.Fatal(err)
			}
		}
	}

	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return home
}

// Git runs git in dir and returns its trimmed output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr

	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// GitAtLeast reports whether the git on the PATH has at least a version such as "2.54".
func GitAtLeast(minimum string) (bool, error) {
	out, err := exec.Command("git", "version").Output()
	if err != nil {
		return false, err
	}
	var major, minor int
	if _, err := fmt.Sscanf(string(out), "git version %d.%d", &major, &minor); err != nil {
		return false, err
	}

	// Git's versions are ordered as Go's are.
	if !version.IsValid("go" + minimum) {
		return false, fmt.Errorf("%q is not a version", minimum)
	}
	return version.Compare(fmt.Sprintf("go%d.%d", major, minor), "go"+minimum) >= 0, nil
}

// WriteFile writes a file, and makes the directories above it.
func WriteFile(t testing.TB, path, content string) {
	t.Helper()
	if err := writeFile(path, []byte(content)); err != nil {
		t.Fatal(err)
	}
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// Testdata returns the path of the top-level testdata directory.
func Testdata() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..", "testdata")
}

// CopyStore copies testdata/stores/name to dir. In files that are not compressed, home replaces
// the recording's /home/dev.
func CopyStore(name, dir, home string) error {
	recording := os.DirFS(filepath.Join(Testdata(), "stores", name))
	return fs.WalkDir(recording, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(recording, path)
		if err != nil {
			return err
		}

		if extension := filepath.Ext(path); extension != ".gz" && extension != ".zst" {
			content = bytes.ReplaceAll(content, []byte("/home/dev"), []byte(home))
		}
		return writeFile(filepath.Join(dir, path), content)
	})
}

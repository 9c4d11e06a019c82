//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"provenance/internal/testenv"
)

// commandLimit ends a program that hangs. It is far above what any of them takes.
const commandLimit = 10 * time.Minute

// sandbox is one user's machine: a home, a repository in it with one commit, and an environment
// that has nothing of the test's own but the PATH, with the built provenance first on it.
type sandbox struct {
	t    *testing.T
	home string
	// repo is where commands start.
	repo string
	// env is the whole environment; of two values for a name, the later one counts.
	env []string
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	// t.TempDir is too long for the sockets that agents make, and fails if a straggler still writes.
	dir, err := os.MkdirTemp("", "e2e")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the test's files are kept in", dir)
		} else if err := os.RemoveAll(dir); err != nil {
			t.Log(err)
		}
	})
	s := &sandbox{t: t, home: filepath.Join(dir, "home"), repo: filepath.Join(dir, "home", "shop")}
	if s.env, err = testenv.NewHome(s.home); err != nil {
		t.Fatal(err)
	}
	temp := filepath.Join(dir, "tmp")
	if err := os.Mkdir(temp, 0o755); err != nil {
		t.Fatal(err)
	}
	s.env = append(s.env, "PATH="+binDir+":"+os.Getenv("PATH"), "TMPDIR="+temp, "SHELL=/bin/bash", "LANG=C.UTF-8", "DO_NOT_TRACK=1")
	s.write("shop/README.md", "# shop\n")
	s.sh("git init -q && git add . && git commit -qm 'Open the shop'")
	return s
}

// addToPath puts the directory of a program first on the PATH.
func (s *sandbox) addToPath(program string) {
	s.env = append(s.env, "PATH="+filepath.Dir(program)+":"+s.sh(`echo "$PATH"`))
}

// write makes a file; path is relative to the home.
func (s *sandbox) write(path, content string) {
	s.t.Helper()
	testenv.WriteFile(s.t, filepath.Join(s.home, path), content)
}

// command prepares a program, which is looked for on the sandbox's PATH.
func (s *sandbox) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), commandLimit)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "env", append([]string{name}, args...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.repo, s.env, 10*time.Second
	return cmd
}

// run runs a program that must succeed, and returns its trimmed standard output.
func (s *sandbox) run(name string, args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := s.command(name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s%s", name, args, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// sh is run for a shell script.
func (s *sandbox) sh(script string) string {
	s.t.Helper()
	return s.run("sh", "-ec", script)
}

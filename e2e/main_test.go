//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// binDirVariable tells the run inside the namespaces where the outer run has built the command.
const binDirVariable = "PROVENANCE_E2E_BIN"

// binDir holds the built provenance.
var binDir = os.Getenv(binDirVariable)

func TestMain(m *testing.M) {
	if binDir != "" {
		os.Exit(m.Run())
	}
	if err := runIsolated(); err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

// runIsolated builds the command, then runs the tests in namespaces of their own: loopback is
// the only network, and no process that an agent leaves behind outlives them.
func runIsolated() error {
	dir, err := os.MkdirTemp("", "provenance-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := runWith("CGO_ENABLED=0", "go", "build", "-o", dir, "../cmd/provenance"); err != nil {
		return fmt.Errorf("build: %w", err)
	}
	args := []string{"--net", "--pid", "--mount-proc", "--kill-child"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	// The shell stays, as process 1, to reap orphans.
	args = append(args, "sh", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit`, "sh")
	return runWith(binDirVariable+"="+dir, "unshare", append(args, os.Args...)...)
}

func runWith(variable, name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), variable)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// toolsDir is where .ci/run and install-tools.sh install. It is read before any test changes HOME.
var toolsDir = func() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		panic(err)
	}
	return filepath.Join(cache, "provenance-ci")
}()

// npmTool returns a path under the node_modules of a directory that tools.txt names,
// as in npmTool(t, "husky", ".bin/husky").
func npmTool(t *testing.T, directory, path string) string {
	t.Helper()
	path = filepath.Join(toolsDir, "npm", directory, "node_modules", path)
	if _, err := os.Stat(path); err != nil {
		missing(t, fmt.Errorf("%w; run e2e/install-tools.sh", err))
	}
	return path
}

// program returns the path of a program that .ci/run has installed, or that is on the PATH.
func program(t *testing.T, name string) string {
	t.Helper()
	for _, environment := range []string{"node", "tools", "forge", "clients"} {
		if path, err := exec.LookPath(filepath.Join(toolsDir, environment, "bin", name)); err == nil {
			return path
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, err)
	}
	return path
}

var inCI = os.Getenv("CI") != ""

// missing ends a test that lacks a tool. Only outside CI is that a skip.
func missing(t *testing.T, err error) {
	t.Helper()
	if inCI {
		t.Fatal(err)
	}
	t.Skip(err)
}

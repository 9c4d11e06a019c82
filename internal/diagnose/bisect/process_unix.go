//go:build unix

package bisect

import (
	"os/exec"
	"syscall"
)

// startGroup starts cmd, and returns what ends it together with all that it has started.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	// In a session of its own it also has no terminal, on which it could wait for an answer.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// A test runner that has put its workers in other groups gets the chance to end them.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		return nil, err
	}

	return func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it fails if none is left
	}, nil
}

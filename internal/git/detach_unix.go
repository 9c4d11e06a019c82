//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach takes the terminal away from cmd, so that ssh cannot ask for a passphrase, and has
// cancelling end whatever it started.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// git removes its lock files on SIGTERM. One that does not end is killed after WaitDelay.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

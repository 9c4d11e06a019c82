//go:build unix

package git

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// detach takes the terminal away from cmd, so that ssh cannot ask for a passphrase, and has
// cancelling end whatever it started.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// git removes its lock files on SIGTERM. One that does not end is killed after WaitDelay.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// keepInheritedFiles stops this process's children from getting the files that it was started with. A pre-push hook
// has git's pipes to the remote. While a child holds those, the connection may never end, and so neither may git.
func keepInheritedFiles() error {
	dir, err := os.Open("/dev/fd")
	if err != nil {
		return err
	}
	defer dir.Close()

	names, err := dir.Readdirnames(0)
	for _, name := range names {
		if descriptor, err := strconv.Atoi(name); err == nil && descriptor > syscall.Stderr {
			syscall.CloseOnExec(descriptor)
		}
	}
	return err
}

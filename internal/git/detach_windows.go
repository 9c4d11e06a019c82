package git

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach takes the console away from cmd, so that ssh cannot ask for a passphrase.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// keepInheritedFiles has nothing to do: a child gets only the handles that are named to it.
func keepInheritedFiles() error { return nil }

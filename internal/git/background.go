package git

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

// StartBehind starts this program again with args, to go on after the hook and git have ended. Neither the
// terminal nor a signal to git's process group reaches it. stderr may be nil.
func StartBehind(stderr *os.File, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}

	if err := keepInheritedFiles(); err != nil {
		return err
	}
	cmd := exec.CommandContext(context.Background(), self, args...)
	detach(cmd)
	if stderr != nil {
		cmd.Stderr = stderr
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

// IsRunning reports whether the process of a [ParentID] has yet to end. One that nobody has waited for has ended.
func IsRunning(pid int) bool {
	arguments, _ := processArguments(pid)
	return slices.ContainsFunc(arguments, func(word string) bool { return word != "" })
}

// SharedStderr returns this process's standard error if it is known to be that of the process pid too, or else nil.
// A hook manager gives its hooks a pipe instead, and git goes on only when nobody holds that any more.
func SharedStderr(pid int) *os.File {
	theirs, err := os.Stat(fmt.Sprintf("/proc/%d/fd/2", pid))
	ours, ourErr := os.Stderr.Stat()
	if err != nil || ourErr != nil || !os.SameFile(theirs, ours) {
		return nil
	}
	return os.Stderr
}

//go:build unix

package main

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// become replaces this process, so that the program has the terminal and its signals to itself.
func become(program string, command []string) error {
	return syscall.Exec(program, command, os.Environ())
}

// readFromTerminal puts the terminal of standard error in the place of a pipe that has been read.
func readFromTerminal() error { return unix.Dup2(unix.Stderr, unix.Stdin) }

//go:build unix

package main

import (
	"os"
	"syscall"
)

// become replaces this process, so that the program has the terminal and its signals to itself.
func become(program string, command []string) error {
	return syscall.Exec(program, command, os.Environ())
}

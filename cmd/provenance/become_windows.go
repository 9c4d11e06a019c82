package main

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
)

// become runs the program and takes its exit code, since Windows cannot replace a process.
func become(program string, command []string) error {
	signal.Ignore(os.Interrupt) // Ctrl-C is the program's

	cmd := exec.Command(program, command[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr

	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitStatus(exit.ExitCode())
	}
	return err
}

// readFromTerminal puts the console in the place of a pipe that has been read.
func readFromTerminal() error {
	console, err := os.OpenFile("CONIN$", os.O_RDWR, 0)
	if err == nil {
		os.Stdin = console
	}
	return err
}

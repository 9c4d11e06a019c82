package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// page sends what write produces through git's pager, if standard output is a terminal.
func (a *app) page(ctx context.Context, write func(io.Writer) error) error {
	if !isTerminal(os.Stdout) {
		return write(os.Stdout)
	}

	command, err := a.repo.Line(ctx, "var", "GIT_PAGER")
	if err != nil {
		return err
	}
	// git's default is a bare name, which a small system may not have.
	if _, err := exec.LookPath(command); err != nil && !strings.Contains(command, " ") {
		return write(os.Stdout)
	}

	pager := exec.Command("sh", "-c", command)
	pager.Stdout = os.Stdout
	pager.Stderr = os.Stderr
	// As for git, but Ctrl-C leaves the pager too. The user's own value comes later and wins.
	pager.Env = append([]string{"LESS=FRXK"}, os.Environ()...)
	input, err := pager.StdinPipe()
	if err != nil {
		return err
	}

	if err := pager.Start(); err != nil {
		return fmt.Errorf("start pager: %w", err)
	}
	err = errors.Join(write(input), input.Close())
	return errors.Join(err, pager.Wait())
}

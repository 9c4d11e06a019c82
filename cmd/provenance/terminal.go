package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/term"

	"provenance/internal/report"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// stdoutTerminal describes standard output.
func stdoutTerminal() report.Terminal {
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil {
		return report.Terminal{}
	}
	return report.Terminal{Width: width, Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// printText prints a report on standard output.
func printText(render func(*report.Printer)) error {
	printer := report.NewPrinter(os.Stdout, stdoutTerminal())
	render(printer)
	return printer.Flush()
}

// showProgress draws a bar while many transcripts are indexed, and clears it at the end.
func showProgress(done, total int) {
	const width, eraseLine = 20, "\r\x1b[K"
	if !isTerminal(os.Stderr) || total < 1000 {
		return
	}
	fmt.Fprint(os.Stderr, eraseLine)
	if done < total {
		filled := width * done / total
		fmt.Fprintf(os.Stderr, "indexing %s%s %d/%d", strings.Repeat("█", filled), strings.Repeat("░", width-filled), done, total)
	}
}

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
	pager.Stdout, pager.Stderr = os.Stdout, os.Stderr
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

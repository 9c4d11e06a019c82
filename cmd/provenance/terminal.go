package main

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/ui/report"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// stdoutTerminal describes standard output.
func stdoutTerminal() report.Terminal { return terminalOf(os.Stdout) }

func terminalOf(file *os.File) report.Terminal {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return report.Terminal{}
	}
	return report.Terminal{Width: width, Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// say prints a sentence on standard output. On a terminal it wraps between words.
func say(sentence string) error {
	_, err := fmt.Println(stdoutTerminal().Wrap(sentence))
	return err
}

// remark is say for standard error. It takes its words as fmt.Println does.
func remark(words ...any) {
	fmt.Fprint(os.Stderr, terminalOf(os.Stderr).Wrap(fmt.Sprintln(words...)))
}

func remarkf(format string, args ...any) { remark(fmt.Sprintf(format, args...)) }

// printText prints a report on standard output.
func printText(render func(*report.Printer)) error {
	printer := report.NewPrinter(os.Stdout, stdoutTerminal())
	render(printer)
	return printer.Flush()
}

// printJSONOrText prints an answer in the form that --json has chosen.
func printJSONOrText(asJSON bool, value any, render func(*report.Printer)) error {
	if asJSON {
		return report.JSON(os.Stdout, value, true)
	}
	return printText(render)
}

// progressBar returns what draws a bar for work of at least so many steps, and clears it at the end.
func progressBar(label string, least int) func(done, total int) {
	const width, eraseLine = 20, "\r\x1b[K"

	return func(done, total int) {
		if total < least || !isTerminal(os.Stderr) {
			return
		}

		fmt.Fprint(os.Stderr, eraseLine)
		if done < total {
			filled := width * done / total
			bar := strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
			fmt.Fprintf(os.Stderr, "%s %s %d/%d", label, bar, done, total)
		}
	}
}

// prompts lets git ask for a password only where a person is there to answer.
func prompts() git.Prompts {
	if isTerminal(os.Stdin) && isTerminal(os.Stderr) {
		return git.AnyPrompt
	}
	return git.AskPassOnly
}

func warn(problem any) {
	remark("provenance: warning:", report.Line(fmt.Sprint(problem)))
}

// warnWithHint is warn for an error whose hint would otherwise be lost.
func warnWithHint(err error) {
	if fix := hint.Of(err); fix != "" {
		err = fmt.Errorf("%w; %s", err, fix)
	}
	warn(err)
}

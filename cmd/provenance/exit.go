package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"provenance/internal/base/hint"
	"provenance/internal/ui/report"
)

// Exit codes.
const (
	exitFailed       = 1
	exitUsage        = 2
	exitNoSession    = 3
	exitNoTranscript = 4
	exitInterrupted  = 130
)

// exitStatus ends the program with a code after the command has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// codedError is an error that has an exit code of its own.
type codedError struct {
	code int
	error
}

func (e codedError) Unwrap() error { return e.error }

// usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// invalidFlag is worded as cobra words a value of the wrong type, so that all such mistakes read alike.
func invalidFlag(cmd *cobra.Command, name, want string) error {
	flag := cmd.Flag(name)

	spelling := "--" + name
	if flag.Shorthand != "" {
		spelling = "-" + flag.Shorthand + ", " + spelling
	}
	return usagef("invalid argument %.80q for %q flag: want %s", flag.Value, spelling, want)
}

// isGivenEmpty is true of --name="", which is mostly an unset variable in a script.
func isGivenEmpty(cmd *cobra.Command, name string) bool {
	return cmd.Flag(name).Changed && cmd.Flag(name).Value.String() == ""
}

// reportFailure prints a command's error with its hint, and returns the exit code.
func reportFailure(cmd *cobra.Command, err error) int {
	code := exitFailed
	if coded, ok := errors.AsType[codedError](err); ok {
		code = coded.code
	}

	fix := hint.Of(err)
	if errors.As(err, new(usageError)) {
		code = exitUsage
		if fix == "" {
			fix = usageHint(cmd)
		}
	}

	remark("provenance:", report.Line(err.Error()))
	if fix != "" {
		remark("hint:", report.Line(fix))
	}
	return code
}

func usageHint(cmd *cobra.Command) string {
	help := fmt.Sprintf("see '%s --help'", cmd.CommandPath())
	if !cmd.HasParent() {
		return help
	}
	return help + "; the usage is: " + cmd.UseLine()
}

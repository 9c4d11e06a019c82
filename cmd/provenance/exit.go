package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/publish"
	"provenance/internal/ui/report"
	"provenance/sessionstore"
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

// forUnknownSession gives its exit code to the error of a --session that was not found. It leaves any other as it is.
func forUnknownSession(err error) error {
	if errors.Is(err, sessionstore.ErrNotFound) {
		return codedError{exitNoTranscript, err}
	}
	return err
}

// reportFailure prints a command's error with its hint, and returns the exit code.
func reportFailure(cmd *cobra.Command, err error) int {
	code := exitCodeOf(err)
	message, fix := err.Error(), hint.Of(err)

	switch argument := cmd.Flags().Arg(0); {
	case code == exitUsage:
		message, fix = inPlainWords(message), cmp.Or(fix, usageHint(cmd))
	case errors.Is(err, git.ErrUnknownRevision) && files.Exists(argument):
		fix = "for a path, run 'provenance blame FILE' or 'provenance diff -- PATH'"
	}

	remark("provenance:", report.Line(message))
	if fix != "" {
		remark("hint:", report.Line(fix))
	}
	return code
}

func exitCodeOf(err error) int {
	coded, isCoded := errors.AsType[codedError](err)
	switch {
	case errors.As(err, new(usageError)), errors.Is(err, sessionstore.ErrInvalidQuery):
		return exitUsage
	case isCoded:
		return coded.code
	case errors.Is(err, publish.ErrNoSession):
		return exitNoSession
	case errors.Is(err, publish.ErrNoTranscript):
		return exitNoTranscript
	default:
		return exitFailed
	}
}

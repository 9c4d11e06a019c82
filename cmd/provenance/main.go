// Command provenance goes from a commit to the coding-agent session that made it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"provenance/internal/hint"
	"provenance/internal/report"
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

func main() {
	if isMessageHook(os.Args[1:]) {
		runHook(context.Background(), &app{}, os.Args[2], os.Args[3:])
		return
	}
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	app := &app{}
	// Cancelling lets a command clean up, but one that waits on its input must end as well.
	defer context.AfterFunc(ctx, func() {
		time.Sleep(2 * time.Second)
		app.mustFinish.Lock()
		os.Exit(exitInterrupted)
	})()

	// A closed pipe then gives an error, not sudden death, and temporary files are still removed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	defer app.close()
	root := newRootCommand(app)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	// A reader that has seen enough, such as head or a pager, is no failure.
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	code, cure := exitFailed, hint.Of(err)
	if coded, ok := errors.AsType[codedError](err); ok {
		code = coded.code
	}
	if errors.As(err, new(usageError)) || !app.started {
		code = exitUsage
		if cure == "" {
			cure = fmt.Sprintf("see '%s --help'", cmd.CommandPath())
			if cmd.HasParent() {
				cure += "; the usage is: " + cmd.UseLine()
			}
		}
	}
	remark("provenance:", report.Line(err.Error()))
	if cure != "" {
		remark("hint:", report.Line(cure))
	}
	return code
}

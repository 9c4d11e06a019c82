// Command provenance goes from a commit to the coding-agent session that made it.
//
// Each command has a file, which adds it to the list in root.go. A command reads its flags, makes one call
// with the parts that app.go sets up, and hands the answer to package report.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	if isMessageHook(os.Args[1:]) {
		runHook(context.Background(), &app{}, os.Args[2], os.Args[3:])
		return
	}
	if os.Getenv("GOGC") == "" {
		collectLessOften()
	}
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	app := &app{}

	// Cancelling lets a command clean up, but one that waits on its input must end as well.
	stopWatching := context.AfterFunc(ctx, func() {
		time.Sleep(2 * time.Second)
		app.mustFinish.Lock()
		os.Exit(exitInterrupted)
	})
	defer stopWatching()

	// A closed pipe then gives an error, not sudden death, and temporary files are still removed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	defer app.close()
	root := newRootCommand(app)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)

	status, isStatus := errors.AsType[exitStatus](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, syscall.EPIPE):
		return 0 // a reader that has seen enough, such as head or a pager, is no failure
	case isStatus:
		return int(status)
	case ctx.Err() != nil:
		return exitInterrupted
	case !app.started:
		return reportFailure(cmd, usageError{err})
	default:
		return reportFailure(cmd, err)
	}
}

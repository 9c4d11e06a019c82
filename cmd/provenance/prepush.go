package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/setup"
	"provenance/internal/share/publish"
	"provenance/internal/ui/report"
)

// refusal is the one error of a hook that stops git.
type refusal struct{ error }

func prePush(ctx context.Context, app *app, args []string) error {
	if len(args) == 0 {
		return errors.New("the hook was not given the remote's name")
	}
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	push := publish.Push{Remote: args[0], URL: args[len(args)-1], Updates: publish.ParseUpdates(string(input))}

	app.adoptAccepted(ctx)
	sharer, err := publish.Open(ctx, app.repo)
	if err != nil {
		return err
	}
	commandLine, _ := git.ParentArguments() // nil says that it cannot be read
	if err := sharer.CheckKeepsSnapshots(ctx, push, commandLine); err != nil {
		return refusal{err}
	}

	archiveErr := archiveBehind(ctx, app, nil)
	if !sharer.Enabled() {
		return archiveErr
	}
	return cmp.Or(notShared(app.notePush(ctx, push)), archiveErr)
}

// notePush leaves the push for afterPush, and for the process that stands in where git will not run that hook.
func (a *app) notePush(ctx context.Context, push publish.Push) error {
	notes, err := a.pushNotes(ctx)
	if err != nil {
		return err
	}
	process := git.ParentID()
	if err := publish.BeforePush(ctx, a.repo, notes, process, push); err != nil || process == 0 {
		return err
	}

	// Whoever reads git's output to its end, as agents and CI do, thereby waits for the snapshots too.
	return git.StartBehind(git.SharedStderr(process), "hook", awaitPushEvent, strconv.Itoa(process))
}

func (a *app) pushNotes(ctx context.Context) (publish.PushNotes, error) {
	prefix, err := setup.PushNotePrefix(ctx, a.repo)
	return publish.PushNotes{Prefix: prefix}, err
}

// afterPush is the reference-transaction hook. A push moves a remote-tracking branch only once the remote has accepted.
func afterPush(ctx context.Context, app *app, args []string) error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil || len(args) == 0 || args[0] != "committed" || !strings.Contains(string(input), " refs/remotes/") {
		return err
	}

	notes, err := app.pushNotes(ctx)
	if process := git.ParentID(); err == nil && notes.Has(process) {
		err = app.publishPushed(ctx, notes, process, true)
	}
	return notShared(err)
}

// awaitPush takes the id of the git process that pushes.
func awaitPush(ctx context.Context, app *app, args []string) error {
	process, err := strconv.Atoi(strings.Join(args, " "))
	if err != nil {
		return err
	}

	notes, err := app.pushNotes(ctx)
	if err == nil && notes.Await(ctx, process) {
		err = app.publishPushed(ctx, notes, process, false)
	}
	return notShared(err)
}

func (a *app) publishPushed(ctx context.Context, notes publish.PushNotes, process int, isReal bool) error {
	sharer, err := a.sharer(ctx)
	if err != nil || !sharer.Enabled() {
		return err
	}
	if sharer.ProposalHasChanged(ctx) {
		warn(publish.ProposalChanged + "; see it with 'provenance setup'")
	}

	outcomes, held, err := sharer.AfterPush(ctx, notes, process, isReal)
	tellOfHeld(held)
	tellOfOutcomes(outcomes)
	if added := publish.Total(outcomes); added.IsNew() {
		remarkf("provenance: shared %s with %s", report.Added(added), report.Line(sharer.Terms().Remote))
	}
	return cmp.Or(err, firstFailure(outcomes))
}

func notShared(err error) error {
	if err == nil {
		return nil
	}
	fix := cmp.Or(hint.Of(err), "see 'provenance share status'")
	return fmt.Errorf("warning: not shared, though the push goes on: %w; %s", err, fix)
}

// stopPush makes git give up, and returns the exit status that the hook's script takes for that.
func stopPush() error {
	// The scripts of earlier releases ignore the status. Git has sent nothing yet, so it can be interrupted.
	commandLine, _ := git.ParentArguments()
	if name, _ := git.Subcommand(commandLine); name == "push" && !setup.MayRefuse() {
		if process, err := os.FindProcess(git.ParentID()); err == nil {
			_ = process.Signal(syscall.SIGTERM) // there is no other way left
		}
	}
	return exitStatus(setup.ExitRefused)
}

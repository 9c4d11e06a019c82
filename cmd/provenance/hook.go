package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"provenance/hook"
	"provenance/internal/base/hint"
	"provenance/internal/setup"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newHookCommand) }

// hookHandler takes the arguments that git gave the hook.
type hookHandler func(ctx context.Context, app *app, args []string) error

// hookEvents is what each git hook does.
var hookEvents = map[string]hookHandler{
	"prepare-commit-msg": messageEvent(func(ctx context.Context, agents []hook.Agent, file, source string) error {
		_ = setup.AllowSkipping(file, agents) // if it fails, commits only take longer
		return hook.PrepareCommitMsg(ctx, agents, file, source)
	}),
	"commit-msg": messageEvent(func(ctx context.Context, agents []hook.Agent, file, _ string) error {
		return hook.CommitMsg(ctx, agents, file)
	}),
	"post-commit":           archiveBehind,
	"pre-push":              prePush,
	"reference-transaction": afterPush,
	awaitPushEvent:          awaitPush,
	archiveEvent:            archiveLatest,
}

// These two are not git's. The hooks start them, to go on after git has ended.
const (
	awaitPushEvent = "await-push"
	archiveEvent   = "archive-linked"
)

func newHookCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "hook EVENT [ARG...]",
		GroupID: groupIntegrate,
		Short:   "Do the work of a git hook",
		Long: `The hooks that 'provenance setup' installs call this with git's arguments and input. The events are
prepare-commit-msg, commit-msg, post-commit, pre-push and reference-transaction. If something goes
wrong, it prints one line and exits with 0. It exits with 77 to refuse a push that would delete
shared sessions.`,
		Example:   `  provenance hook prepare-commit-msg "$@"    the line for a hook that you manage yourself`,
		Args:      cobra.MinimumNArgs(1),
		ValidArgs: setup.Events(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if wasRefused := runHook(cmd.Context(), app, args[0], args[1:]); wasRefused {
				return stopPush()
			}
			return nil
		},
	}
	// What follows the event is git's, whatever it looks like.
	cmd.Flags().SetInterspersed(false)
	return cmd
}

// isMessageHook picks the command lines that a commit waits for. They need neither the tree of commands nor signals.
func isMessageHook(args []string) bool {
	return len(args) > 1 && args[0] == "hook" && (args[1] == "prepare-commit-msg" || args[1] == "commit-msg")
}

// runHook tells of trouble, and reports whether git is to stop.
func runHook(ctx context.Context, app *app, event string, args []string) (wasRefused bool) {
	err := handleEvent(ctx, app, event, args)
	if err != nil {
		remark("provenance:", report.Line(err.Error()))
	}

	refused, wasRefused := errors.AsType[refusal](err)
	if wasRefused {
		remark("hint:", report.Line(hint.Of(refused.error)))
	}
	return wasRefused
}

func handleEvent(ctx context.Context, app *app, event string, args []string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s hook: panic: %v", event, cause)
		}
	}()

	wasOnlyProbed := setup.AnswerProbe(os.Stdout)
	if handle, known := hookEvents[event]; known && !wasOnlyProbed {
		return handle(ctx, app, args)
	}
	return nil
}

// messageHookLimit bounds the wait for git and for the agents together.
const messageHookLimit = 10 * time.Second

func messageEvent(handle func(ctx context.Context, agents []hook.Agent, file, source string) error) hookHandler {
	return func(ctx context.Context, _ *app, args []string) error {
		if len(args) == 0 {
			return errors.New("the hook was not given the message's file")
		}
		source := ""
		if len(args) > 1 {
			source = args[1]
		}

		tooSlow := fmt.Errorf("git gave no answer in %v, so this commit is not stamped", messageHookLimit)
		ctx, cancel := context.WithTimeoutCause(ctx, messageHookLimit, tooSlow)
		defer cancel()
		return handle(ctx, hookAgents(), args[0], source)
	}
}

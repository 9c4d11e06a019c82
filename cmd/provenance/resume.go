package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"provenance/agent"
	"provenance/internal/base/hint"
	"provenance/internal/session/archive"
	"provenance/internal/ui/picker"
	"provenance/sessionstore"
)

func init() { commands = append(commands, newResumeCommand) }

func newResumeCommand(app *app) *cobra.Command {
	var newest, printOnly, fork bool
	var finding string
	cmd := &cobra.Command{
		Use:     "resume [ID | REV]",
		GroupID: groupInvestigate,
		Short:   "Continue the root session behind a commit or an id",
		Long: `Start the right agent on the root session, in that session's directory.
A subagent's id leads to its root. With no argument, choose from a list.

--prompt hands the session a finding, such as a failing test or the report of bisect. It is quoted
as data, with secrets redacted, and the agent is asked to check it and fix what it shows.
The agent's permission prompts stay as you have set them.`,
		Example: `  provenance resume HEAD
  provenance resume --continue
  provenance resume dc70e8a0 --print
  provenance resume HEAD --fork --prompt - < finding.md`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits, app.completeSessions),
		RunE: func(cmd *cobra.Command, args []string) error {
			var prompt string
			if cmd.Flags().Changed("prompt") {
				var err error
				if prompt, err = app.promptAbout(cmd.Context(), finding); err != nil {
					return err
				}
			}

			root, err := rootToResume(cmd.Context(), app, args, newest)
			if errors.Is(err, picker.ErrCancelled) {
				return exitStatus(exitInterrupted)
			} else if err != nil {
				return err
			}
			if archive.Default().Serves(root) {
				err := fmt.Errorf("session %s is only in the archive: %s no longer has it", root.ID, root.Agent)
				return codedError{exitNoTranscript, hint.Wrap(err, "'provenance transcript %s' reads it", root.ID)}
			}

			agents, err := app.service(cmd.Context()).Agents()
			if err != nil {
				return err
			}
			command, err := resumeCommand(agents[slices.Index(agent.Names(), root.Agent)], root, fork, prompt)
			if err != nil {
				return err
			}
			if printOnly {
				return printCommand(root.Location.Directory, command)
			}
			app.close()
			return startAgent(root.Location.Directory, command)
		},
	}
	cmd.Flags().BoolVarP(&newest, "continue", "c", false, "take this repository's newest root session")
	cmd.Flags().BoolVar(&printOnly, "print", false, "only print the command")
	cmd.Flags().StringVar(&finding, "prompt", "", "hand the session a finding: `TEXT`, or standard input for -")
	cmd.Flags().BoolVar(&fork, "fork", false, "go on in a copy, and leave the session as it is")
	return cmd
}

func resumeCommand(owner agent.Agent, root sessionstore.Session, fork bool, prompt string) ([]string, error) {
	command := owner.ResumeCommand(root)
	if fork {
		if command = owner.ForkCommand(root); command == nil {
			return nil, hint.Wrap(fmt.Errorf("%s cannot copy a session", root.Agent), "leave out --fork")
		}
	}
	if prompt == "" {
		return command, nil
	}

	arguments := owner.PromptArguments(prompt)
	if arguments == nil {
		err := fmt.Errorf("%s takes no prompt when it resumes a session", root.Agent)
		return nil, hint.Wrap(err, "leave out --prompt, and paste the finding in")
	}
	return append(command, arguments...), nil
}

func rootToResume(ctx context.Context, app *app, args []string, newest bool) (none sessionstore.Session, err error) {
	canAsk := isTerminal(os.Stdin) && isTerminal(os.Stderr)
	switch {
	case len(args) > 0 && newest:
		return none, usagef("--continue takes no argument, but got %q", args[0])
	case len(args) > 0:
		return app.localRoot(ctx, args[0])
	case !newest && !canAsk:
		err := usagef("no terminal on which to choose a session")
		return none, hint.Wrap(err, "pass a commit, a session id or --continue")
	}

	store, err := app.service(ctx).Store()
	if err != nil {
		return none, err
	}
	if err := store.Refresh(ctx); err != nil {
		return none, err
	}

	if newest {
		return app.newestRootHere(ctx, store)
	}
	return picker.Pick(ctx, store)
}

// localRoot fetches nothing: a snapshot is someone else's text, and must never become an agent's instructions.
func (a *app) localRoot(ctx context.Context, argument string) (sessionstore.Session, error) {
	a.localOnly = true
	target, err := a.findTarget(ctx, argument)

	if coded, ok := errors.AsType[codedError](err); ok && coded.code == exitNoTranscript {
		err = hint.Wrap(err,
			"a session can be resumed only where it ran; if it was shared, 'provenance transcript' reads it")
	}
	return target.Root, err
}

func (a *app) newestRootHere(ctx context.Context, store *sessionstore.Store) (none sessionstore.Session, err error) {
	worktrees, err := a.repo.Places(ctx)
	if err != nil {
		return none, err
	}
	page, err := store.List(ctx, sessionstore.Query{Parent: sessionstore.Roots(), Under: worktrees, Limit: 1})
	if err != nil {
		return none, err
	}

	if len(page.Data) == 0 {
		err := errors.New("no session has run in this repository")
		return none, hint.Wrap(err, "'provenance resume' lets you choose among all sessions")
	}
	return page.Data[0], nil
}

func printCommand(directory string, command []string) error {
	words := append([]string{directory}, command...)
	for i, word := range words {
		quoted, err := syntax.Quote(word, syntax.LangBash)
		if err != nil {
			return err
		}
		words[i] = quoted
	}
	_, err := fmt.Printf("cd %s && %s\n", words[0], strings.Join(words[1:], " "))
	return err
}

func startAgent(directory string, command []string) error {
	program, err := exec.LookPath(command[0])
	if err != nil {
		err := fmt.Errorf("%s is not on the PATH", command[0])
		return hint.Wrap(err, "install it, or add --print to see the command")
	}

	if err := os.Chdir(directory); err != nil {
		err := fmt.Errorf("enter the session's directory: %w", err)
		return hint.Wrap(err, "add --print, and run that command where the work is now")
	}
	if err := os.Setenv("PWD", directory); err != nil {
		return err
	}
	return become(program, command)
}

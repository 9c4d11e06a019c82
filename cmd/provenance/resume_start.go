package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"provenance/agent"
	"provenance/internal/base/hint"
	"provenance/sessionstore"
)

// A launch is an agent's command, and where to run it.
type launch struct {
	directory string
	command   []string
}

func (l launch) print() error {
	words := append([]string{l.directory}, l.command...)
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

func (l launch) start() error {
	program, err := exec.LookPath(l.command[0])
	if err != nil {
		err := fmt.Errorf("%s is not on the PATH", l.command[0])
		return hint.Wrap(err, "install it, choose another with --agent, or add --print to see the command")
	}

	if err := os.Chdir(l.directory); err != nil {
		return fmt.Errorf("enter the session's directory: %w", err)
	}
	if err := os.Setenv("PWD", l.directory); err != nil {
		return err
	}
	return become(program, l.command)
}

func isInstalled(known agent.Agent) bool {
	_, err := exec.LookPath(known.StartCommand("")[0])
	return err == nil
}

// agentForBrief returns the first that is installed of the old session's agent, the one that the user ran last, and
// all the others. If none is, it returns the old session's.
func agentForBrief(ctx context.Context, store *sessionstore.Store, agents []agent.Agent, old string) (agent.Agent, error) {
	recent, err := store.List(ctx, sessionstore.Query{Parent: sessionstore.Roots()})
	if err != nil {
		return agent.Agent{}, err
	}

	names := []string{old}
	for _, session := range recent.Data {
		names = append(names, session.Agent)
	}
	for _, name := range append(names, agent.Names()...) {
		if known, found := agent.Named(agents, name); found && isInstalled(known) {
			return known, nil
		}
	}

	if known, found := agent.Named(agents, old); found {
		return known, nil
	}
	return agent.Agent{}, hint.Wrap(errors.New("no coding agent is on the PATH"), "install one, or name it with --agent")
}

package main

import (
	"os"

	"provenance/internal/git"
	"provenance/internal/share"
	"provenance/resolver"
)

// fetcher returns what gets the sessions that are not on this machine.
func (a *app) fetcher() resolver.Fetcher {
	return share.Fetcher{Repo: a.repo, Prompts: prompts()}
}

// prompts lets git ask for a password only where a person is there to answer.
func prompts() git.Prompts {
	if isTerminal(os.Stdin) && isTerminal(os.Stderr) {
		return git.AnyPrompt
	}
	return git.AskPassOnly
}

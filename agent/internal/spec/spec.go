// Package spec is the form in which each agent declares all that is particular to it.
package spec

import (
	"context"
	"slices"
	"time"

	"provenance/hook"
	"provenance/sessionstore"
	"provenance/trailer"
)

// Agent declares a coding agent. Making one touches no file, since the hook does so on every commit.
type Agent struct {
	// Source reads its sessions. Its name gives the key of the agent's trailer, and can never change.
	sessionstore.Source
	// Stores returns the directories or databases in which it has sessions on this machine.
	Stores func() []string
	// Files returns those that the archive must copy for Source to read a session from another place.
	// Where it is nil or returns none, the archive keeps the session's events.
	Files func(locator string) []string
	// Retention is nil for an agent that never deletes a transcript by itself.
	Retention func() Retention

	// Identify is as in [hook.Agent], and finds nothing unless one of Variables is set.
	Identify  func(context.Context) (rootID string, marked bool)
	Variables []string
	// Extensions is nil for an agent that publishes its session by itself.
	Extensions func() []hook.Extension
	// Unstamped takes the place of Identify. It says why commits get no trailer, and how they are traced instead.
	Unstamped string
	Signs     trailer.Signs

	// Resume returns the command that continues a root, when run in its directory. Fork is the same for a copy.
	Resume, Fork func(root sessionstore.Session) []string
	// Prompt returns what to append to either command to give a first message. The agent must stay interactive,
	// with its permission prompts on. The prompt starts with a letter, so it cannot pass for an option.
	Prompt func(prompt string) []string
	// Start is the command for a new session, to which a first message is appended. The same holds of it.
	Start []string
	// Skills is the directory from which it loads the user's skills.
	Skills string
}

// Retention is when an agent deletes transcripts, as its settings stand.
type Retention struct {
	// Sentence is empty if it deletes none.
	Sentence string
	// Expiry returns when a root is due to go if it does not change. It is nil if roots are kept.
	Expiry func(root sessionstore.Session) time.Time
}

// WithID returns an [Agent.Resume] or [Agent.Fork] that puts the root's id after some words.
func WithID(words ...string) func(sessionstore.Session) []string {
	return func(root sessionstore.Session) []string { return slices.Concat(words, []string{root.ID}) }
}

// Then returns the same command with more words at its end.
func Then(command func(sessionstore.Session) []string, words ...string) func(sessionstore.Session) []string {
	return func(root sessionstore.Session) []string { return append(command(root), words...) }
}

// After returns an [Agent.Prompt] that puts the prompt after some options, or none.
func After(options ...string) func(string) []string {
	return func(prompt string) []string { return slices.Concat(options, []string{prompt}) }
}

package main

import (
	"provenance/internal/git"
)

// app holds what commands share. Each part is made on first use, so the hook pays for none of it.
type app struct {
	// started is false until the command line has been accepted.
	started bool
	// repo runs git in the current directory.
	repo git.Repo
}

func (a *app) close() {}

//go:build unix

package main

import (
	"bytes"
	"os/exec"
	"sync"
	"testing"

	"provenance/internal/testenv"
)

func wantEverySession(t *testing.T, count int) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "provenance", "-C", "/", "sessions", "--json", "--limit", "10000")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if got := bytes.Count(out, []byte(`"id"`)); err != nil || got != count || stderr.Len() > 0 {
		t.Errorf("got %d sessions, want %d: %v\n%s", got, count, err, &stderr)
	}
}

func TestEightProcessesIndexAtOnce(t *testing.T) {
	testenv.Isolate(t)
	writeRoots(t, 300, func(int) string { return "task" })
	var processes sync.WaitGroup
	for range 8 {
		processes.Go(func() { wantEverySession(t, 300) })
	}
	processes.Wait()
}

func TestAKillWhileTheProgressBarShows(t *testing.T) {
	testenv.Isolate(t)
	writeRoots(t, 3000, func(int) string { return "task" })
	term := inTerminal(t, 80, "sessions")
	term.await("/3000")
	if err := term.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	term.exitCode()
	wantEverySession(t, 3000)
}

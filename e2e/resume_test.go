//go:build e2e

package e2e

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// A finding from a pipe reaches the model through the agent's terminal interface, in a copy of the session
// if the agent can make one.
func TestResumeWithAFinding(t *testing.T) {
	const request, finding, answer = "Add the cart.", "TestCart fails.", "Mending"

	each(t, []agent{omp18, pi, opencode1, copilot, qwen, kilo, gemini}, func(t *testing.T, a agent) {
		s := withAgents(t, plays{request: {commit("cart work")}, finding: {say(answer)}}, a)
		s.start(a, request)

		resume := "echo " + finding + " | provenance resume HEAD --prompt -"
		wantRoots := 1
		if a.fork != "" {
			resume += " --fork"
			wantRoots++
		}

		cmd := s.command("TERM=xterm", "sh", "-c", resume)
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 120})
		if err != nil {
			t.Fatal(err)
		}
		defer terminal.Close() // which hangs up on the agent
		go keepRedrawing(t.Context(), terminal)

		var screen string
		for buffer := make([]byte, 1<<16); !strings.Contains(ansi.Strip(screen), answer); {
			count, err := terminal.Read(buffer)
			if screen += string(buffer[:count]); err != nil {
				t.Fatalf("the agent ended without the answer:\n%s", ansi.Strip(screen))
			}
		}
		if roots := s.list("--roots"); len(roots) != wantRoots {
			t.Errorf("the roots are %+v, want %d", roots, wantRoots)
		}
	})
}

// keepRedrawing changes a terminal's width every few seconds, which makes an agent draw its whole screen.
// Otherwise Copilot draws a word in pieces, with its spinner between them.
func keepRedrawing(ctx context.Context, terminal *os.File) {
	for turn := uint16(1); ; turn++ {
		select {
		case <-ctx.Done():
			return
		case <-time.After(3 * time.Second):
			_ = pty.Setsize(terminal, &pty.Winsize{Rows: 50, Cols: 120 + turn%2}) // it may have been closed
		}
	}
}

//go:build e2e

package e2e

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// terminal is one on which a program runs until the test ends.
type terminal struct {
	t *testing.T
	// log is the file with all that the program has drawn.
	log string
}

// onTerminal starts a shell script on a new terminal.
func (s *sandbox) onTerminal(script string) terminal {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.home, "terminal.log"))
	if err != nil {
		s.t.Fatal(err)
	}

	device, err := pty.StartWithSize(s.command("TERM=xterm", "sh", "-c", script), &pty.Winsize{Rows: 50, Cols: 120})
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = device.Close() }) // which hangs up on the program

	go func() {
		defer log.Close()
		_, _ = io.Copy(log, device) // the hang-up ends it with an error
	}()
	return terminal{s.t, log.Name()}
}

// screen returns the text that was drawn so far.
func (t terminal) screen() string {
	t.t.Helper()
	drawn, err := os.ReadFile(t.log)
	if err != nil {
		t.t.Fatal(err)
	}
	return ansi.Strip(string(drawn))
}

// await returns once the program has brought something about.
func (t terminal) await(what string, isThere func() bool) {
	t.t.Helper()
	for deadline := time.Now().Add(commandLimit / 2); !isThere(); time.Sleep(500 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.t.Fatalf("waited in vain for %s:\n%s", what, t.screen())
		}
	}
}

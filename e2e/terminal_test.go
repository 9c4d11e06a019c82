//go:build e2e

package e2e

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// attachTerminal starts a program on a new terminal. size may be nil.
func (s *sandbox) attachTerminal(cmd *exec.Cmd, size *pty.Winsize) *os.File {
	s.t.Helper()
	device, err := pty.StartWithSize(cmd, size)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = device.Close() }) // which hangs up on the program
	return device
}

// inTerminal is sh for a script that asks questions.
func (s *sandbox) inTerminal(script, keys string) string {
	s.t.Helper()
	cmd := s.command("sh", "-ec", script)
	device := s.attachTerminal(cmd, nil)

	if _, err := device.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
	output, _ := io.ReadAll(device) // a terminal ends with an error
	if err := cmd.Wait(); err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// terminal is one on which a program runs until the test ends.
type terminal struct {
	t *testing.T
	// log is the file with all that the program has drawn.
	log string
}

// startInTerminal starts a shell script, and leaves it running.
func (s *sandbox) startInTerminal(script string) terminal {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.home, "terminal.log"))
	if err != nil {
		s.t.Fatal(err)
	}

	device := s.attachTerminal(s.command("TERM=xterm", "sh", "-c", script), &pty.Winsize{Rows: 50, Cols: 120})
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

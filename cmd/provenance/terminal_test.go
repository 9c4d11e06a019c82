//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"provenance/internal/testenv"
)

// terminal is a pseudo-terminal in which provenance runs.
type terminal struct {
	*os.File
	t      *testing.T
	cmd    *exec.Cmd
	output chan string
	seen   string
}

func inTerminal(t *testing.T, columns uint16, args ...string) *terminal {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "provenance", args...)
	cmd.Dir, cmd.Env = os.Getenv("HOME"), append(os.Environ(), "TERM=xterm")
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: columns})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	term := &terminal{File: file, t: t, cmd: cmd, output: make(chan string, 10_000)}
	go func() {
		defer close(term.output)
		for buffer := make([]byte, 1<<16); ; {
			n, err := file.Read(buffer)
			if term.output <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	return term
}

// await waits until text has been drawn since the last keys.
func (term *terminal) await(text string) {
	term.t.Helper()
	for !strings.Contains(ansi.Strip(term.seen), text) {
		select {
		case more, open := <-term.output:
			if term.seen += more; !open {
				term.t.Fatalf("ended without %q:\n%q", text, term.seen)
			}
		case <-time.After(time.Minute):
			term.t.Fatalf("no %q in:\n%q", text, term.seen)
		}
	}
}

func (term *terminal) press(keys string) {
	term.seen = ""
	if _, err := term.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

func (term *terminal) exitCode() int {
	for more := range term.output {
		term.seen += more
	}
	_ = term.cmd.Wait() // the state has the outcome
	return term.cmd.ProcessState.ExitCode()
}

func generatedID(n int) string { return fmt.Sprintf("01a2ae1d-0000-7000-8000-%012d", n) }

// writeRoots gives the user that many omp sessions, each a second newer than the last.
func writeRoots(t *testing.T, count int, title func(n int) string) {
	for n := range count {
		at := time.Unix(1_700_000_000+int64(n), 0).UTC().Format(time.RFC3339)
		name := "2023-11-14T22-13-20-000Z_" + generatedID(n) + ".jsonl"
		testenv.WriteFile(t, filepath.Join(os.Getenv("HOME"), ".omp/agent/sessions/-shop", name), fmt.Sprintf(
			`{"type":"session","version":3,"id":%q,"timestamp":%q,"cwd":"/shop"}`+"\n"+
				`{"type":"message","timestamp":%[2]q,"message":{"role":"user","content":%q}}`+"\n", generatedID(n), at, title(n)))
	}
}

func TestPicker(t *testing.T) {
	if testing.Short() {
		t.Skip("it drives a terminal")
	}

	testenv.Isolate(t)
	writeRoots(t, 120, func(n int) string { return map[int]string{3: "Über-old needle"}[n] + fmt.Sprint(" task ", n) })
	const down, pageDown, pageUp = "\x1b[B", "\x1b[6~", "\x1b[5~"
	for keys, chosen := range map[string]int{
		"":                  119,
		down + down:         117,
		pageDown:            69,
		pageDown + pageDown: 19,
		pageDown + pageUp:   70,
		"üBER":              3,
		"zzz\r\x15task 11":  119,
		"task 7x\x7f":       79,
	} {
		term := inTerminal(t, 80, "resume", "--print")
		term.await("task 119")
		term.press(keys + "\r")
		if code := term.exitCode(); code != 0 || !strings.Contains(term.seen, generatedID(chosen)) {
			t.Errorf("%q: exit %d, want session %d in:\n%q", keys, code, chosen, term.seen)
		}
	}

	term := inTerminal(t, 80, "resume", "--print")
	term.await("task 119")
	term.press("\x03")
	if code := term.exitCode(); code != exitInterrupted || strings.Contains(term.seen, "omp --resume") {
		t.Errorf("Ctrl-C: exit %d:\n%q", code, term.seen)
	}
}

func TestANarrowTerminalWithWideCharacters(t *testing.T) {
	testenv.Isolate(t)
	writeRoots(t, 3, func(int) string { return strings.Repeat("税金を丸める ", 20) })
	for _, noColor := range []string{"", "1"} {
		t.Setenv("NO_COLOR", noColor)
		term := inTerminal(t, 60, "sessions")
		if code := term.exitCode(); code != 0 || strings.Contains(term.seen, "\x1b[") != (noColor == "") {
			t.Errorf("NO_COLOR=%s: exit %d:\n%q", noColor, code, term.seen)
		}
		for line := range strings.Lines(term.seen) {
			if ansi.StringWidth(line) > 60 {
				t.Errorf("too wide: %q", line)
			}
		}
	}
}

func TestANarrowTerminalBreaksNoWord(t *testing.T) {
	const columns = 50
	home := testenv.Isolate(t)
	shop := filepath.Join(home, "shop")
	testenv.Git(t, home, "init", "shop")
	testenv.Plant(t, home, shop, generatedID(1), "Keep --well-known-flags and some/long-ish/paths.go whole.", 0)

	for _, command := range []string{"doctor", "show", "show nope", "share status", "--help", "search --help"} {
		args := append([]string{"-C", shop}, strings.Fields(command)...)
		piped, _ := exec.Command("provenance", args...).CombinedOutput() // some of these fail
		term := inTerminal(t, columns, args...)
		term.exitCode()

		shown := ansi.Strip(term.seen)
		for line := range strings.Lines(shown) {
			if ansi.StringWidth(line) > columns && len(strings.Fields(line)) > 1 {
				t.Errorf("%s: too wide: %q", command, line)
			}
		}

		words := strings.Fields(string(piped))
		for word := range strings.FieldsSeq(shown) {
			isCut := strings.HasSuffix(word, "…")
			if !slices.Contains(words, word) && !isCut && word != `\` {
				t.Errorf("%s: %q is no whole word in:\n%s", command, word, shown)
			}
		}
	}
}

func TestTranscriptIsPaged(t *testing.T) {
	testenv.Isolate(t)
	writeRoots(t, 1, func(int) string { return "Round the tax" })
	t.Setenv("PAGER", "sed s/Round/Paged/")
	inTerminal(t, 80, "transcript", generatedID(0)).await("Paged the tax")
}

func TestSetupAsksOfHooksAndSharingApart(t *testing.T) {
	home := testenv.Isolate(t)
	shop := filepath.Join(home, "shop")
	testenv.WriteFile(t, filepath.Join(shop, ".provenanceconfig"), "[provenance]\nshare = true\n")
	testenv.Git(t, shop, "init")
	testenv.Git(t, shop, "remote", "add", "origin", filepath.Join(home, "origin.git"))

	for _, run := range []struct{ hooks, sharing, want string }{
		{hooks: "", want: "nothing was changed"},
		{hooks: "y", sharing: "", want: "Sharing is off"},
		{hooks: "y", sharing: "Yes", want: "Sharing is on"},
	} {
		// The archive would go on writing to the home while the test removes it.
		term := inTerminal(t, 80, "-C", shop, "setup", "--no-archive")
		term.await("Install the hooks and extensions? [y/N]")
		term.press(run.hooks + "\n")
		if run.hooks != "" {
			term.await("Share your sessions as shown above? [y/N]")
			term.press(run.sharing + "\n")
		}

		term.await(run.want)
		if code := term.exitCode(); (code == 0) != (run.hooks != "") {
			t.Errorf("%+v: exit code %d", run, code)
		}
	}
}

package shell

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// lineMaker makes up a command line. Its only programs are ok and fail, whose first argument tells the calls apart.
type lineMaker struct {
	*rand.Rand
	calls int
}

func (m *lineMaker) oneOf(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m *lineMaker) line() string {
	options := m.oneOf("", "set -e; ", "set -o pipefail; ", "set -eo pipefail; ")
	return options + "V='x y'; " + m.statement(3)
}

// statement picks a form, and puts a smaller statement in place of each "§".
func (m *lineMaker) statement(depth int) string {
	if depth == 0 || m.IntN(5) == 0 {
		return m.call()
	}

	form := m.oneOf(
		"§ && §", "§ || §", "§; §", "§; §", "{ §; } | { §; }", "{ §; }", "( § )", "! { §; }", "(cd d; §)",
		"{ §; } || exit 1", "if §; then §; fi", "for i in 1; do §; done", "out=$( § )", `: "$( § )"`,
	)
	for range strings.Count(form, "§") {
		form = strings.Replace(form, "§", m.statement(depth-1), 1)
	}
	return form
}

func (m *lineMaker) call() string {
	m.calls++
	program := m.oneOf("ok", "ok", "fail")
	argument := m.oneOf("a", "'a b'", `"$V"`, "$V", `a\ b`, "{a,b}c", `"it's"`, "''", "${V#x }", `"$(echo a)"`)
	return fmt.Sprint(program, " ", m.calls, " ", argument)
}

// inBash runs a line in a directory that has d, d/d and so on. It returns each call as [callOf] writes it.
func inBash(t *testing.T, directory, line string) (calls []string, succeeded bool) {
	const programs = `note() { local IFS='|'; echo "${PWD#"$TOP"}/|$*" >&3; }
		ok() { note ok "$@"; }
		fail() { note fail "$@"; return 1; }
		TOP=$PWD
		exec 3>&1
	`
	bash := exec.CommandContext(t.Context(), "bash", "-c", programs+line)
	bash.Dir = directory
	bash.Env = []string{}

	output, err := bash.Output()
	if bash.ProcessState == nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' }), err == nil
}

func callOf(command Command) string {
	directory := strings.TrimSuffix(path.Join("/", command.Dir), "/") + "/"
	return directory + "|" + strings.Join(command.Args, "|")
}

// Parse must list all that bash runs, with the same words and directory. And if a line exits with 0,
// each command that Parse calls decisive must have run and passed.
func TestParseAgreesWithBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	directory := t.TempDir()
	if err := os.MkdirAll(filepath.Join(directory, "d", "d", "d"), 0o700); err != nil {
		t.Fatal(err)
	}

	seeds := uint64(500)
	if testing.Short() {
		seeds = 100
	}

	proven := 0
	for seed := range seeds {
		maker := lineMaker{Rand: rand.New(rand.NewPCG(seed, 0))}
		line := maker.line()
		ran, succeeded := inBash(t, directory, line)

		var listed []string
		for _, command := range Parse(line) {
			listed = append(listed, callOf(command))

			isOurs := command.Program() == "ok" || command.Program() == "fail"
			if !isOurs || !command.Decisive || !succeeded {
				continue
			}
			proven++
			if command.Program() == "fail" || !slices.Contains(ran, callOf(command)) {
				t.Errorf("%s\nexits with 0, though the decisive %q did not pass", line, command.Args)
			}
		}

		for _, call := range ran {
			if !slices.Contains(listed, call) {
				t.Errorf("%s\nran %s, which is not among %q", line, call, listed)
			}
		}
	}

	if proven == 0 {
		t.Error("no line that passed had a decisive command")
	}
}

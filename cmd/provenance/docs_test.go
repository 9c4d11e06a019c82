//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"provenance/internal/testenv"
)

// manual returns the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	paths, err := filepath.Glob("../../docs/*/*.md")
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func mustRun(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Errorf("%q: %v\n%s", args, err, out)
	}
	return string(out)
}

// newDemoDir names a directory in a new home. The demo's go test gets the build cache that these tests were built with.
func newDemoDir(t *testing.T) string {
	cache := strings.TrimSpace(mustRun(t, "go", "env", "GOCACHE"))
	home := testenv.Isolate(t)
	t.Setenv("GOCACHE", cache)
	return filepath.Join(home, "demo")
}

// Each page's commands run in order, in a demo of their own.
func TestCommandsInTheDocsWork(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes a demo for each page")
	}

	shellBlock, command := regexp.MustCompile("(?s)```sh\n(.*?)```"), regexp.MustCompile(`(?m)^provenance .*`)
	for path, page := range manual(t) {
		commands := command.FindAllString(strings.Join(shellBlock.FindAllString(page, -1), "\n"), -1)
		// The commands of team.md need a forge and a terminal, which the tests in e2e give them.
		if len(commands) == 0 || filepath.Base(path) == "team.md" {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			demo := newDemoDir(t)
			mustRun(t, "provenance", "demo", "--dir", demo)
			for _, line := range commands {
				if neverEnds := strings.HasPrefix(line, "provenance serve"); neverEnds {
					continue
				}
				mustRun(t, filepath.Join(demo, "enter"), "sh", "-c", line)
			}
		})
	}
}

// Each command that the README shows after a "$ " prints, in the demo, just what follows it there.
func TestTheReadmeShowsRealOutput(t *testing.T) {
	example := regexp.MustCompile("(?m)^\\$ (.+)\n((?:(?:[^$`\n].*)?\n)+)")
	examples := example.FindAllStringSubmatch(manual(t)["../../README.md"], -1)
	if len(examples) < 3 {
		t.Fatalf("the README has %d examples, want the red run, the proof and show", len(examples))
	}

	duration := regexp.MustCompile(`\d+\.\d+s|\(cached\)`)
	withoutTimes := func(output string) string { return duration.ReplaceAllString(strings.TrimSpace(output), "TIME") }

	demo := newDemoDir(t)
	mustRun(t, "provenance", "demo", "--dir", demo)
	for _, match := range examples {
		command, shown := match[1], match[2]
		if testing.Short() && strings.Contains(command, "go test") {
			continue
		}

		// The red run exits with an error, and any other error shows in the output.
		got, _ := exec.CommandContext(t.Context(), filepath.Join(demo, "enter"), "sh", "-c", command).Output()
		if withoutTimes(string(got)) != withoutTimes(shown) {
			t.Errorf("for %s, the README has:\n%s\nbut the demo prints:\n%s", command, shown, got)
		}
	}
}

func TestTheDemoEndsWithTheProof(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs go test ten times")
	}

	got := mustRun(t, "provenance", "demo", "--bisect", "--dir", newDemoDir(t))
	story := regexp.MustCompile(`(?s)--- FAIL: TestRounding.*\$ provenance show.*caused this failure.*asked +Make totals`)
	if !story.MatchString(got) {
		t.Errorf("the demo prints:\n%s", got)
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:]+)[)#]`)
	for path, page := range manual(t) {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestTheReferenceHasEveryCommandAndFlag(t *testing.T) {
	reference := manual(t)["../../docs/reference/commands.md"]
	var check func(cmd *cobra.Command)
	check = func(cmd *cobra.Command) {
		for _, sub := range cmd.Commands() {
			check(sub)
		}
		if cmd.Hidden || cmd.HasSubCommands() {
			return
		}
		_, row, found := strings.Cut(reference, "| `"+strings.TrimPrefix(cmd.CommandPath(), "provenance "))
		if row, _, _ = strings.Cut(row, "\n"); !found {
			t.Errorf("no row for %s", cmd.CommandPath())
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !strings.Contains(row, "--"+flag.Name) {
				t.Errorf("the row of %s lacks --%s", cmd.CommandPath(), flag.Name)
			}
		})
	}
	check(newRootCommand(&app{}))
}

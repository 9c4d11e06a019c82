//go:build unix

package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func isTutorial(path string) bool {
	return strings.Contains(path, "/guide/") || filepath.Base(path) == "README.md"
}

// Each page of the guide, and the README, is followed from top to bottom in a demo of its own. In a console block,
// a command must print what stands below it, where a line "..." stands for any lines. In an sh block, the lines that
// start with "provenance" must succeed.
func TestTheGuideShowsRealOutput(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes a demo for each page, and bisects in some")
	}

	block := regexp.MustCompile("(?s)```(sh|console)\n.*?```")
	for path, page := range manual(t) {
		if !isTutorial(path) {
			continue
		}

		t.Run(filepath.Base(path), func(t *testing.T) {
			demo := newDemo(t)
			wantPage(t, path, block.ReplaceAllStringFunc(page, func(text string) string {
				if body, isConsole := strings.CutPrefix(text, "```console\n"); isConsole {
					return "```console\n" + demo.replay(t, strings.TrimSuffix(body, "```")) + "```"
				}
				for _, line := range provenanceLine.FindAllString(text, -1) {
					demo.mustRun(t, line)
				}
				return text
			}))
		})
	}
}

func TestTheGuideIsShortEnoughToFinish(t *testing.T) {
	words := 0
	for path, page := range manual(t) {
		if strings.Contains(path, "/guide/") {
			words += len(strings.Fields(page))
		}
	}
	if words == 0 || words > 6000 {
		t.Errorf("the guide has %d words, want at most 6,000", words)
	}
}

// demoHome is the directory of a demo.
type demoHome string

func newDemo(t *testing.T) demoHome {
	dir := newDemoDir(t)
	mustRun(t, "provenance", "demo", "--dir", dir)
	return demoHome(dir)
}

func (d demoHome) command(t *testing.T, line string) *exec.Cmd {
	return exec.CommandContext(t.Context(), filepath.Join(string(d), "enter"), "sh", "-c", line)
}

// mustRun answers setup's questions with yes, and leaves out the server, which never ends.
func (d demoHome) mustRun(t *testing.T, line string) {
	t.Helper()
	if strings.HasPrefix(line, "provenance serve") {
		return
	}

	// The archive's process would outlive the test.
	line = strings.Replace(line, "provenance setup", "provenance setup --yes --no-archive", 1)
	if out, err := d.command(t, line).CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", line, err, out)
	}
}

// asTeammate runs a line in a fresh clone and an empty home, after the demo's developer has shared and pushed.
const asTeammate = `set -e
if [ ! -d ~/teammate ]; then
	(provenance setup --share --yes --no-archive && provenance share push origin/main..HEAD && git push) >&2
	git clone -q ~/origin.git ~/teammate/shop
	cp ci.log ~/teammate/shop
fi
export HOME=~/teammate
cd ~/shop
`

// replay returns a console block, with the real output in place of any that differs from it.
func (d demoHome) replay(t *testing.T, block string) string {
	example := regexp.MustCompile(`(?m)^(teammate)?\$ (.+)\n`)
	outputs := example.Split(block, -1)[1:]

	var replayed []string
	for i, match := range example.FindAllStringSubmatch(block, -1) {
		line, shown := match[2], strings.TrimRight(outputs[i], "\n")
		if match[1] != "" {
			line = asTeammate + line
		}

		// A red run exits with an error, and any other error shows in the output.
		out, _ := d.command(t, line).Output()
		if got := strings.TrimRight(strings.ReplaceAll(string(out), string(d), "~"), "\n"); !fits(got, shown) {
			shown = got
		}
		replayed = append(replayed, strings.TrimRight(match[0]+shown, "\n")+"\n")
	}
	return strings.Join(replayed, "\n")
}

func fits(got, shown string) bool {
	duration := regexp.MustCompile(`\d+\.\d+s|\(cached\)`)
	var pattern strings.Builder
	for line := range strings.Lines(duration.ReplaceAllString(shown, "TIME") + "\n") {
		if line == "...\n" {
			pattern.WriteString(`(.*\n)+`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line))
		}
	}
	return regexp.MustCompile(`^` + pattern.String() + `$`).MatchString(duration.ReplaceAllString(got, "TIME") + "\n")
}

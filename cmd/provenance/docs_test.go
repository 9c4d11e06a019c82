//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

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
		pages[path] = readFile(t, path)
	}
	return pages
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// wantPage fails unless a page has this text. Under -update it writes the text instead.
func wantPage(t *testing.T, path, text string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if changes := diff.Diff(path, []byte(readFile(t, path)), "the product", []byte(text)); changes != nil {
		t.Errorf("the page is out of date; run 'go generate ./cmd/provenance'\n%s", changes)
	}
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

// Each page's commands run in order, in a demo of their own. The guide has a stricter test.
func TestCommandsInTheDocsWork(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes a demo for each page")
	}

	for path, page := range manual(t) {
		var commands []string
		for _, block := range codeBlocks(page, "sh") {
			commands = append(commands, provenanceLine.FindAllString(block, -1)...)
		}
		if len(commands) == 0 || isTutorial(path) {
			continue
		}

		t.Run(filepath.Base(path), func(t *testing.T) {
			demo := newDemo(t)
			for _, line := range commands {
				demo.mustRun(t, line)
			}
		})
	}
}

var provenanceLine = regexp.MustCompile(`(?m)^provenance .*`)

func codeBlocks(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// Some commands cannot run in the demo, and others are only mentioned in a sentence.
func TestTheDocsNameOnlyRealCommandsAndFlags(t *testing.T) {
	mention := regexp.MustCompile("(?m)(?:^|`|\\$ )provenance ([a-z][^`|#&\n]*)")
	flag := regexp.MustCompile(` --([a-z][a-z-]*)`)
	root := newRootCommand(&app{})
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()

	for path, page := range manual(t) {
		code := strings.Join(regexp.MustCompile("(?s)```.*?```|`[^`\n]+`").FindAllString(page, -1), "\n")
		for _, match := range mention.FindAllStringSubmatch(code, -1) {
			line, _, _ := strings.Cut(match[1], " -- ")
			cmd, _, err := root.Find(strings.Fields(line))
			if err != nil {
				t.Errorf("%s: %v", path, err)
				continue
			}
			for _, name := range flag.FindAllStringSubmatch(line, -1) {
				if cmd.Flag(name[1]) == nil && name[1] != "help" {
					t.Errorf("%s: %s has no flag --%s", path, cmd.CommandPath(), name[1])
				}
			}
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
	link := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`)
	pages := manual(t)
	pages["../../CHANGELOG.md"] = readFile(t, "../../CHANGELOG.md")

	for path, page := range pages {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target, anchor := filepath.Join(filepath.Dir(path), match[1]), match[2]
			if match[1] == "" {
				target = path
			}

			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s: %s has no heading for #%s", path, target, anchor)
			}
		}
	}
}

// anchorsOf returns what GitHub makes of a page's headings.
func anchorsOf(page string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

package server

import (
	"regexp"
	"strings"
	"testing"

	"provenance/internal/testenv"
)

func TestToolsAnswerWithTheTerminalsText(t *testing.T) {
	c := connect(t, plant(t, "Notes\nkumquat\n```", 0), false)
	for _, test := range []struct {
		tool, want string
		input      arguments
	}{
		{"show_commit", `asked +Take notes`, arguments{}},
		{"show_commit", `Commits\n(.*\n){2}\nsession`, arguments{"revision": "HEAD~2..HEAD"}},
		{"triage_log", `failed +✗ notes.txt:1\n(?s:.*)asked +Take notes`, arguments{"log": notesLog}},
		{"blame_line", `notes.txt:2 .*\n(?s:.*)edit +the root session, step \d`, arguments{"file": "notes.txt", "line": 2}},
		{"blame_file", `\n1-\d  \w{7}  00000001 step \d`, arguments{"file": "notes.txt"}},
		{"show_diff", `\n\+kumquat`, arguments{"revision": "HEAD"}},
		{"list_commits", `omp 00000001 \(trailer\)`, arguments{}},
		{"count_lines", `omp`, arguments{"by": "agent"}},
		{"list_sessions", plantedID + ` .* omp +0 +Notes`, arguments{}},
		{"search_sessions", `step \d+ .*kumquat`, arguments{"text": "kumquat"}},
		{"search_sessions", `Nothing was found`, arguments{"text": "zzyzx"}},
		{"read_transcript", `prompt\n  Take notes.\n(?s:.*)\n\x60{4}\n`, arguments{"sessionID": plantedID}},
	} {
		text := strings.Join(c.textPages(test.tool, test.input), "")
		if !regexp.MustCompile(test.want).MatchString(text) || strings.Contains(text, "provenance resume") {
			t.Errorf("%s %v: want %s and no command that starts an agent, in:\n%s", test.tool, test.input, test.want, text)
		}
	}
}

func TestPagesOfTextReachEverything(t *testing.T) {
	if testing.Short() {
		t.Skip("it pages through a long session")
	}
	backend := plant(t, strings.Repeat("word ", 5000), 600)
	c := connect(t, backend, false)

	pages := c.textPages("read_transcript", arguments{"sessionID": plantedID})
	if steps := strings.Count(strings.Join(pages, ""), "\nstep "); steps != 606 || len(pages) < 2 {
		t.Errorf("%d steps on %d pages, want 606 on several", steps, len(pages))
	}

	for range 60 {
		testenv.Git(t, backend.Dir, "commit", "--allow-empty", "-m", "Filler")
	}
	if commits := strings.Count(strings.Join(c.textPages("list_commits", arguments{}), ""), "Filler"); commits != 60 {
		t.Errorf("%d commits are listed, want 60", commits)
	}
}

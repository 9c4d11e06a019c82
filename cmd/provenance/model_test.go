package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

var histories = flag.Int("histories", 3, "how many generated histories the commands are compared with")

func TestEveryCommandAgreesWithAGeneratedHistory(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs many commands")
	}

	for seed := range uint64(*histories) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()

			h := newMadeHistory(t, seed)
			h.grow()
			h.expectTruth()

			// The cache now has the sessions and the commits as they were.
			h.grow()
			warm := h.expectTruth()
			h.shell(`rm -r "$HOME/.cache/provenance"`)
			for command, answer := range warm {
				if again := h.shell(command); again != answer {
					t.Errorf("%s says with an empty cache\n%s\nand with a warm one\n%s", command, again, answer)
				}
			}
		})
	}
}

// answers has what each command line printed.
type answers map[string]string

func answerTo[T any](h *madeHistory, all answers, arguments string) (answer T) {
	h.t.Helper()
	command := arguments + " --json"
	all[command] = h.shell(command)
	if err := json.Unmarshal([]byte(all[command]), &answer); err != nil {
		h.t.Fatalf("%s: %v", command, err)
	}
	return answer
}

type toldCommits struct {
	Commits []struct {
		SHA, Subject string
		Sessions     []struct {
			Link  string
			Lines int
			Root  struct{ ID string }
		}
	}
}

type toldLine struct {
	SHA, File, Text   string
	Line              int
	SessionID, RootID string
	Seq               int64
}

func (h *madeHistory) expectTruth() answers {
	all := answers{}
	byCommit, added := h.truth()

	h.expectCommits("log", answerTo[toldCommits](h, all, "provenance log start..HEAD"), byCommit)
	h.expectCommits("show", answerTo[toldCommits](h, all, "provenance show start..HEAD"), byCommit)
	kept := h.expectBlame(all)

	want := struct{ Added, Traced, Kept, Incomplete int }{Added: added, Kept: kept}
	for _, byRoot := range byCommit {
		for _, lines := range byRoot {
			want.Traced += lines
		}
	}
	if got := answerTo[struct{ Added, Traced, Kept, Incomplete int }](h, all, "provenance stats start..HEAD"); got != want {
		h.t.Errorf("stats: got %+v, want %+v", got, want)
	}
	return all
}

// truth counts the lines that git says each commit adds, by the root that wrote them, and in all.
func (h *madeHistory) truth() (byCommit map[string]map[string]int, added int) {
	byCommit = map[string]map[string]int{}
	var byRoot map[string]int
	for line := range strings.Lines(h.shell("git log -p -M -U0 --format='commit %H' start..HEAD")) {
		if sha, isCommit := strings.CutPrefix(strings.TrimSpace(line), "commit "); isCommit {
			byRoot = map[string]int{}
			byCommit[sha] = byRoot
		}
		if line[0] == '+' && !strings.HasPrefix(line, "+++") {
			added++
			if step, isAgents := h.writers[lineKey(line[1:])]; isAgents {
				byRoot[step.rootID]++
			}
		}
	}
	return byCommit, added
}

func (h *madeHistory) expectCommits(command string, told toldCommits, byCommit map[string]map[string]int) {
	if len(told.Commits) != len(byCommit) {
		h.t.Errorf("%s has %d commits, want %d", command, len(told.Commits), len(byCommit))
	}

	for _, commit := range told.Commits {
		want, got := maps.Clone(byCommit[commit.SHA]), map[string]int{}
		if remover, removes := h.removers[commit.Subject]; removes {
			want[remover] = 0
		}

		isNamed := false
		for _, session := range commit.Sessions {
			got[session.Root.ID] = session.Lines
			isNamed = isNamed || session.Link == "trailer"
		}

		// Of a commit that names its session, show need not look for others.
		if command == "show" && isNamed {
			maps.DeleteFunc(want, func(root string, _ int) bool { _, isTold := got[root]; return !isTold })
		}
		if !maps.Equal(got, want) {
			h.t.Errorf("%s of %q: got %v, want %v", command, commit.Subject, got, want)
		}
	}
}

// expectBlame asks about every file, and about one line and its failure. It returns how many lines are agents'.
func (h *madeHistory) expectBlame(all answers) (kept int) {
	var traced []toldLine
	for _, file := range slices.Sorted(maps.Keys(h.files)) {
		lines := answerTo[struct{ Lines []toldLine }](h, answers{}, "provenance blame "+file).Lines
		if len(lines) != len(h.files[file]) {
			h.t.Errorf("blame %s has %d lines, want %d", file, len(lines), len(h.files[file]))
		}

		for _, line := range lines {
			line.File = file
			if h.expectWriter("blame", line) {
				traced = append(traced, line)
			}
		}
	}

	asked := pick(h, traced)
	answerTo[struct{}](h, all, "provenance blame "+asked.File)
	one := answerTo[toldLine](h, all, fmt.Sprintf("provenance blame %s:%d", asked.File, asked.Line))
	if one.SHA != asked.SHA || one.SessionID != asked.SessionID || one.Seq != asked.Seq {
		h.t.Errorf("blame of a line says %+v, and of its file %+v", one, asked)
	}

	h.expectTriage(all, asked)
	return len(traced)
}

// expectWriter reports whether an agent wrote the line.
func (h *madeHistory) expectWriter(command string, line toldLine) bool {
	want, isAgents := h.writers[lineKey(line.Text)]
	if got := (madeStep{line.RootID, line.SessionID != line.RootID, line.Seq}); got != want {
		h.t.Errorf("%s of %s:%d, %q: got %+v, want %+v", command, line.File, line.Line, line.Text, got, want)
	}
	return isAgents
}

// expectTriage fails a test at a line. Each suspect that has an edit must have the one that wrote its line.
func (h *madeHistory) expectTriage(all answers, failing toldLine) {
	const log = `printf 'Traceback (most recent call last):\n  File "%s", line %d, in due\nValueError: no\n'`
	told := answerTo[struct {
		Suspects []struct {
			toldLine
			Session struct{ RootID string }
		}
	}](h, all, fmt.Sprintf(log+" | provenance triage start..HEAD --log -", failing.File, failing.Line))

	isSuspected := false
	for _, suspect := range told.Suspects {
		isSuspected = isSuspected || (suspect.SHA == failing.SHA && suspect.SessionID != "")
		if suspect.SessionID == "" || suspect.Line == 0 || h.removers[h.subjectOf(suspect.SHA)] != "" {
			continue
		}

		line := suspect.toldLine
		line.RootID = suspect.Session.RootID
		line.Text = h.shell(fmt.Sprintf("git show %s:%s | sed -n %dp", line.SHA, line.File, line.Line))
		h.expectWriter("triage", line)
	}
	if !isSuspected {
		h.t.Errorf("triage gives no edit of the commit of %+v", failing)
	}
}

func (h *madeHistory) subjectOf(sha string) string {
	return strings.TrimSpace(h.shell("git show -s --format=%s " + sha))
}

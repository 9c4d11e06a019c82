//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/transcript"
)

var omps = []agent{omp17, omp18}

// One process has two sessions in turn, as with /new. In each, the user runs a `!` command and the model a tool.
func TestNewSessionAndUserCommands(t *testing.T) {
	const first, second = "Commit at once.", "Commit again."
	each(t, []agent{omp17, omp18, pi}, func(t *testing.T, a agent) {
		s := withAgents(t, plays{first: {commit("first call")}, second: {commit("second call")}}, a)
		rpc := s.startRPC(a)
		before := rpc.session()
		rpc.userCommand("git commit --allow-empty -m 'before any prompt'")
		rpc.prompt(first)
		rpc.userCommand("git commit --allow-empty -m 'typed in the first'")
		rpc.send(object{"type": "new_session"})
		after := rpc.session()
		rpc.prompt(second)
		rpc.userCommand("git commit --allow-empty -m 'typed in the second'")
		rpc.close()

		if before.id == after.id {
			t.Fatal("the agent started no new session")
		}
		s.wantTrailers("before any prompt", before)
		s.wantMadeBy("first call", before)
		s.wantMadeBy("typed in the first", before)
		s.wantMadeBy("second call", after)
		s.wantMadeBy("typed in the second", after)
	})
}

// Two processes and a person commit to one repository, while both sessions are in the middle of a call.
func TestTwoProcesses(t *testing.T) {
	const left, right = "Do the left side.", "Do the right side."
	meet := func(me, other string) step {
		return shell(fmt.Sprintf("touch ~/%s; until test -e ~/%s; do sleep 0.1; done", me, other))
	}
	each(t, omps, func(t *testing.T, a agent) {
		s := withAgents(t, plays{
			left:  {meet("left", "person"), commit("left work"), meet("left-done", "right-done")},
			right: {meet("right", "person"), commit("right work"), meet("right-done", "left-done")},
		}, a)
		s.sh(a.startScript(left, "left.json") + " &\n" + a.startScript(right, "right.json") + ` &
			until test -e ~/left && test -e ~/right; do sleep 0.1; done
			git commit --allow-empty -m 'my own work'
			touch ~/person
			wait`)
		s.wantTrailers("my own work")
		s.wantMadeBy("left work", s.started(a, "left.json"))
		s.wantMadeBy("right work", s.started(a, "right.json"))
	})
}

// An isolated subagent commits in a copy of the repository, and omp brings the commit back.
func TestIsolatedSubagent(t *testing.T) {
	const prompt, stock = "Add the stock in isolation.", "Add the stock file and commit it."
	each(t, omps, func(t *testing.T, a agent) {
		s := withAgents(t, plays{
			prompt: {spawn(task{name: "Stock", prompt: stock, isolated: true})},
			stock:  {commit("stock work"), finish("The stock is in.")},
		}, a)
		isolation := map[string]string{omp17.release: "mode: auto", omp18.release: "enabled: true"}[a.release]
		s.write("isolation.yml", "task: {isolation: {merge: branch, "+isolation+"}}\n")
		root := s.start(a, prompt, "--config", filepath.Join(s.home, "isolation.yml"))

		s.wantMadeBy("stock work", root, stock)
		if events := s.events(s.childAsked(root.id, stock)); slices.ContainsFunc(events, func(e transcript.Event) bool {
			return e.Command != "" && e.Directory == s.repo
		}) {
			t.Errorf("the subagent was not isolated: %+v", events)
		}
	})
}

// In omp 18, `omp commit` runs the commit-msg hook but not prepare-commit-msg.
func TestOmpCommit(t *testing.T) {
	const prompt, subject = "Commit with the commit command.", "feat: added coupons"
	each(t, omps, func(t *testing.T, a agent) {
		s := withAgents(t, plays{
			prompt: {shell("echo ten >coupons.txt && git add coupons.txt && omp commit --no-changelog </dev/null")},
			"propose_commit": {
				use("git_overview", object{}),
				use("propose_commit", object{"type": "feat", "scope": nil, "summary": "added coupons", "details": []any{}, "issue_refs": []any{}}),
			},
		}, a)
		root := s.start(a, prompt)
		s.wantTrailers(subject, root)
		if links := s.show(subject); len(links) != 1 || links[0].Root.ID != root.id {
			t.Errorf("show gives %+v, want %s", links, root.id)
		}
	})
}

func TestOmpEditsAndReads(t *testing.T) {
	const prompt = "Raise the price of tea."
	each(t, omps, func(t *testing.T, a agent) {
		s := withAgents(t, plays{prompt: {
			read("prices.txt"),
			replaceLines("prices.txt", 2, 2, "tea 5\ngreen tea 6"),
			shell("git commit -qam 'dearer tea'"),
		}}, a)
		s.write("shop/prices.txt", "cup 9\ntea 4\nspoon 2\n")
		s.sh("git add . && git commit -m prices")
		root := s.start(a, prompt)
		s.wantMadeBy("dearer tea", root)

		path, events := filepath.Join(s.repo, "prices.txt"), s.events(root.id)
		var reads []string
		for _, event := range events {
			for _, read := range event.Reads {
				reads = append(reads, absolute(event, read))
			}
		}
		if !slices.Equal(reads, []string{path}) {
			t.Errorf("the reads are %q, want %s", reads, path)
		}
		replayed := s.run("git", "show", "HEAD^:prices.txt") + "\n"
		for _, edit := range editsOf(events) {
			if edit.Path != path || edit.Old == "" {
				t.Errorf("the edit %+v is not a change within %s", edit, path)
			}
			replayed = strings.Replace(replayed, edit.Old, edit.New, 1)
		}
		if want := "cup 9\ntea 5\ngreen tea 6\nspoon 2\n"; replayed != want {
			t.Errorf("the edits %+v give %q, want %q", editsOf(events), replayed, want)
		}
	})
}

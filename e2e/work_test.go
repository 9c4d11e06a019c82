//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

var everyAgent = []agent{
	omp17, omp18, pi, opencode1, opencode2, claudeCode, codex, codexWithScripts, copilot, qwen, kilo, gemini,
}

const rounding = `def round_per_line(lines, rate):
    taxes = [round(line.cents * rate) for line in lines]
    return sum(taxes, start=0)
`

// The report has the request behind the edit, and what each check really did.
func TestRequestsAndChecks(t *testing.T) {
	const work, finish = "Round the tax per line, as the invoice does.", "Now commit it."
	each(t, everyAgent, func(t *testing.T, a agent) {
		s := withAgents(t, plays{
			work: {
				shell("cd . && scripts/test unit 2>&1 | tail -3"),
				shell("scripts/test quiet || true"),
				shell("scripts/test lint"),
				write("tax.py", rounding),
			},
			finish: {shell("git add . && git commit -m 'tax work'")},
		}, a)
		s.write("shop/scripts/test", "#!/bin/sh\ncase $1 in unit) echo 'FAILED tax_test.py::test_total'; exit 1;; esac\n")
		s.sh("chmod +x scripts/test && git add . && git commit -qm 'Add the tests'")
		root := s.start(a, work)
		s.resume(root, finish)

		s.wantMadeBy("tax work", root)
		got := s.show("tax work")[0]
		var outcomes []string
		for _, check := range got.Checks {
			outcomes = append(outcomes, check.Outcome)
		}
		told := fmt.Sprint(got.Requests, outcomes, got.Unchecked, got.Lines)
		if want := "[{" + work + "}] [failed unknown passed] [tax.py] 3"; told != want {
			t.Errorf("the requests, outcomes, unchecked files and lines are %s, want %s", told, want)
		}
	})
}

// A person commits what the agent wrote. The commit is not stamped, and is traced here and in CI.
func TestCommitOutsideTheAgent(t *testing.T) {
	const work = "Round the tax per line, as the invoice does."
	each(t, everyAgent, func(t *testing.T, a agent) {
		s := withAgents(t, plays{work: {write("tax.py", rounding)}}, a)
		s.sh("git init --bare ~/origin.git && git remote add origin ~/origin.git && git push -u origin main")
		s.run("provenance", "share", "enable")
		root := s.start(a, work)
		s.sh("echo '# my own line' >>tax.py && git add . && git commit -m 'my commit' && git push")
		s.wantTrailers("my commit")

		ci := newSandbox(t)
		ci.run("git", "clone", "--depth=1", "file://"+s.home+"/origin.git", "../clone")
		ci.repo = filepath.Join(ci.home, "clone")
		for name, machine := range map[string]*sandbox{"here": s, "in the clone": ci} {
			links := machine.show("my commit")
			if len(links) != 1 || links[0].Root.ID != root.id || links[0].Link != "edits" || links[0].Lines != 3 {
				t.Errorf("%s, show gives %+v, want 3 lines from the edits of %s", name, links, root.id)
			}
		}
	})
}

// Two agents work in one checkout. diff tells their changes apart, and one's can be committed alone.
func TestTwoAgentsInOneCheckout(t *testing.T) {
	const tax, cart = "Round the tax per line, as the invoice does.", "Count the items in the cart."
	const counting = "def count_items(cart):\n    return sum(line.quantity for line in cart.lines)\n"
	s := withAgents(t, plays{tax: {write("tax.py", rounding)}, cart: {write("cart.py", counting)}}, omp18, claudeCode)
	first, second := s.start(omp18, tax), s.start(claudeCode, cart)
	s.sh("echo 'LIMIT = 99  # by hand' >limits.py")

	sections := strings.Split(s.run("provenance", "diff"), "━━ ")[1:]
	want := [][]string{{"omp", tax, "+def round_per_line"}, {"claude-code", cart, "+def count_items"}, {"No edit", "+LIMIT"}}
	if len(sections) != len(want) {
		t.Fatalf("diff has the sections %q, want %d", sections, len(want))
	}
	for i, texts := range want {
		for _, text := range texts {
			if !strings.Contains(sections[i], text) {
				t.Errorf("section %d lacks %q:\n%s", i+1, text, sections[i])
			}
		}
	}

	s.sh("provenance diff --session " + second.id + " --patch | git apply --cached && git commit -qm 'the cart alone'")
	if links := s.show("the cart alone"); len(links) != 1 || links[0].Root.ID != second.id || links[0].Lines != 2 {
		t.Errorf("show gives %+v, want 2 lines of %s and none of %s", links, second.id, first.id)
	}
}

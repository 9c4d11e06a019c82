//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/transcript"
)

// A root, two subagents side by side and a subagent's subagent each commit. Then the root is resumed, and forked.
func TestTree(t *testing.T) {
	const (
		checkout = "Build the checkout."
		cart     = "Add the cart and commit it."
		tax      = "Add the tax, and delegate the rates."
		rates    = "Add the rates and commit them."
		resumed  = "One more fix."
		forked   = "Try another approach."
	)
	each(t, []agent{omp17, omp18, pi, opencode1, opencode2, claudeCode, codex, copilot, qwen, kilo, gemini}, func(t *testing.T, a agent) {
		s := withAgents(t, plays{
			checkout: {
				write("total.txt", "41\n"),
				shell("sh -c 'echo the total is wrong; exit 3'"),
				commit("first work"),
				spawn(task{name: "Cart", prompt: cart}, task{name: "Tax", prompt: tax}), await(0), await(1),
				commit("last work"),
			},
			cart:    {commit("cart work"), finish("The cart is in.")},
			tax:     {commit("tax work"), spawn(task{name: "Rates", prompt: rates}), await(0), finish("The tax is in.")},
			rates:   {commit("rates work"), finish("The rates are in.")},
			resumed: {commit("resumed work")},
			forked:  {commit("forked work")},
		}, a)
		root := s.start(a, checkout)
		s.resume(root, resumed)
		wantRoots := 1
		if a.fork != "" {
			s.wantMadeBy("forked work", s.fork(root, forked))
			wantRoots++
		}
		s.sh("git commit --allow-empty -m 'my own work'")

		s.wantTrailers("my own work")
		s.wantMadeBy("first work", root)
		s.wantMadeBy("last work", root)
		s.wantMadeBy("resumed work", root)
		if a.release != pi.release { // pi has no subagents
			s.wantMadeBy("cart work", root, cart)
			s.wantMadeBy("tax work", root, tax)
			if a.release != gemini.release { // its subagents have none of their own
				s.wantMadeBy("rates work", root, tax, rates)
			}
			if children := s.show("tax work")[0].Children; len(children) != 2 {
				t.Errorf("show gives the children %+v, want the two direct ones", children)
			}
		}
		s.wantRootCount(wantRoots)

		events := s.events(root.id)
		if !slices.ContainsFunc(events, func(e transcript.Event) bool {
			return e.Failed && e.ExitCode == 3 && strings.Contains(e.Output, "the total is wrong")
		}) {
			t.Errorf("the failed command is not among the events: %+v", events)
		}
		want := []transcript.Edit{{Path: filepath.Join(s.repo, "total.txt"), New: "41\n", Op: transcript.Write}}
		if got := editsOf(events); !slices.Equal(got, want) {
			t.Errorf("the edits are %+v, want %+v", got, want)
		}
		s.run("provenance", "doctor")
	})
}

// editsOf returns all edits, with absolute paths.
func editsOf(events []transcript.Event) (edits []transcript.Edit) {
	for _, event := range events {
		for _, edit := range event.Edits {
			edit.Path = absolute(event, edit.Path)
			edits = append(edits, edit)
		}
	}
	return edits
}

func absolute(event transcript.Event, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(event.Directory, path)
}

func TestOneAgentStartsAnother(t *testing.T) {
	t.Parallel()
	const delegate, work = "Hand this to another agent.", "Do the delegated work."
	for _, pair := range [][2]agent{{claudeCode, codex}, {omp18, claudeCode}, {pi, omp18}, {omp17, pi}} {
		outer, inner := pair[0], pair[1]
		t.Run(outer.release+"+"+inner.release, func(t *testing.T) {
			t.Parallel()
			s := withAgents(t, plays{
				delegate: {shell(inner.startScript(work, "inner.json")), commit("outer work")},
				work:     {commit("inner work")},
			}, outer, inner)
			outerRoot := s.start(outer, delegate)
			innerRoot := s.started(inner, "inner.json")

			s.wantMadeBy("outer work", outerRoot)
			s.wantTrailers("inner work", outerRoot, innerRoot)
			links := s.show("inner work")
			if len(links) != 2 || !slices.ContainsFunc(links, func(l link) bool { return l.MadeBy.SessionID == innerRoot.id }) {
				t.Errorf("show gives %+v, want both sessions, and %s as the maker", links, innerRoot.id)
			}
		})
	}
}

func TestCodexSandbox(t *testing.T) {
	t.Parallel()
	const prompt = "Commit from the sandbox."
	s := withAgents(t, plays{prompt: {
		shell("test -w ~ || git commit --allow-empty -m 'with a read-only home'"),
		// Codex starts a login shell, which has the system's PATH.
		shell(filepath.Join(binDir, "provenance") + " show --json >shown.json"),
	}}, codex)
	root := s.start(codex, prompt)
	s.wantMadeBy("with a read-only home", root)
	if shown := s.sh("cat shown.json"); !strings.Contains(shown, `"resolved"`) {
		t.Errorf("in the sandbox, show gives:\n%s", shown)
	}
}

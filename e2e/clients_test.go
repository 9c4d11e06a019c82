//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/internal/testenv"
	"provenance/transcript"
)

func TestOpencodeClient(t *testing.T) {
	t.Parallel()
	const password, parent = "open-sesame", "01a2ae1d-6404-76c4-9a27-6ffddc70e8a0"
	s := newSandbox(t)
	if err := testenv.CopyStore("omp-18", filepath.Join(s.home, ".omp/agent"), s.home); err != nil {
		t.Fatal(err)
	}
	script, err := os.ReadFile("testdata/list.mts")
	if err != nil {
		t.Fatal(err)
	}
	s.write("list.mts", string(script))
	s.run("ln", "-s", filepath.Join(npmTool(t, "scripts", "@opencode"), ".."), s.home)

	host, stop := s.serve(password)
	defer stop()
	got := decode[map[string][]string](s, s.run(program(t, "node"), "../list.mts", "http://"+host, password, parent))

	roots := s.list("--roots")
	for name, want := range map[string][]string{"forward": roots, "back": roots, "children": s.list("--parent", parent), "all": s.list()} {
		if len(want) < 2 || !slices.Equal(got[name], want) {
			t.Errorf("%s: the client got %q, and the command %q", name, got[name], want)
		}
	}
}

// A later session asks the MCP server why a commit was made.
func TestMCP(t *testing.T) {
	const first, second = "Offer gift wrap at the checkout.", "Why was the last commit made?"
	// omp calls an MCP tool by writing the arguments to a device. It waits only 250 ms for a
	// server to start, so on a busy machine the first tries find no such tool.
	ask := write("xd://mcp__provenance_show_commit", `{"revision": "HEAD"}`)
	keepAsking := slices.Repeat([]step{until(first, ask), until(first, shell("sleep 2"))}, 20)
	each(t, omps, func(t *testing.T, a agent) {
		s := withAgents(t, plays{first: {commit("wrapping work")}, second: keepAsking}, a)
		root := s.start(a, first)
		s.write(".omp/agent/mcp.json", `{"mcpServers": {"provenance": {"command": "provenance", "args": ["mcp"]}}}`)

		events := s.events(s.start(a, second).id)
		if !slices.ContainsFunc(events, func(e transcript.Event) bool {
			return !e.Failed && strings.Contains(e.Output, first) && strings.Contains(e.Output, root.id)
		}) {
			t.Errorf("the second session never got the first one's prompt: %+v", events)
		}
		if edits := editsOf(events); edits != nil {
			t.Errorf("the call counts as the edits %+v", edits)
		}
	})
}

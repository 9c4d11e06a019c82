package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"provenance/internal/diagnose/triage"
	"provenance/internal/history/stats"
	"provenance/internal/testenv"
	"provenance/resolver"
	"provenance/sessionstore"
)

const plantedID = "01a2ae1d-0000-7000-8000-000000000001"

const notesLog = "notes.txt:1:1: error: no milk\n"

type arguments = map[string]any

// client talks to the server through the SDK's own client.
type client struct {
	t *testing.T
	*mcp.ClientSession
}

func connect(t *testing.T, backend Backend, all bool) client {
	near, far := mcp.NewInMemoryTransports()
	if _, err := backend.MCP(all).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return client{t, session}
}

func (c client) call(tool string, input arguments) (text string, failed bool) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: input})
	if err != nil {
		c.t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

// pages follows next to the end, and returns what each page quotes.
func (c client) pages(tool string, input arguments) (quoted []string) {
	c.t.Helper()
	input = maps.Clone(input)
	input["format"] = "json"
	for {
		text, failed := c.call(tool, input)
		if failed || len(text) > pageBytes+1000 || len(quoted) > 200 {
			c.t.Fatalf("%s %v: page %d has %d bytes: %.500s", tool, input, len(quoted), len(text), text)
		}
		page := decode[struct {
			Notice string
			Next   arguments
			Quoted json.RawMessage
		}](c.t, text)
		if page.Notice != notice {
			c.t.Errorf("no notice in %s", text)
		}

		quoted = append(quoted, string(page.Quoted))
		if page.Next == nil {
			return quoted
		}
		maps.Copy(input, page.Next)
	}
}

func (c client) whole(tool string, input arguments) string {
	c.t.Helper()
	return strings.Join(c.pages(tool, input), "\n")
}

// textPages is pages for the default format, and returns whole answers.
func (c client) textPages(tool string, input arguments) (texts []string) {
	c.t.Helper()
	input = maps.Clone(input)
	for {
		text, failed := c.call(tool, input)
		if failed || len(text) > pageBytes+1000 || len(texts) > 200 || !strings.HasPrefix(text, textNotice+"\n```") {
			c.t.Fatalf("%s %v: page %d has %d bytes: %.500s", tool, input, len(texts), len(text), text)
		}

		texts = append(texts, text)
		_, next, hasNext := strings.Cut(text[strings.LastIndex(text, "```"):], "call again with ")
		if !hasNext {
			return texts
		}
		maps.Copy(input, decode[arguments](c.t, next))
	}
}

func (c client) inBothFormats(tool string, input arguments) string {
	c.t.Helper()
	return c.whole(tool, input) + strings.Join(c.textPages(tool, input), "\n")
}

func plant(t *testing.T, text string, steps int) Backend {
	backend := newShop(t)
	testenv.Plant(t, filepath.Dir(backend.Dir), backend.Dir, plantedID, text, steps)
	return backend
}

func TestToolsAreReadOnly(t *testing.T) {
	listed, err := connect(t, newShop(t), false).ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) == 0 {
		t.Fatal(listed, err)
	}
	for _, tool := range listed.Tools {
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not marked read-only", tool.Name)
		}
	}
}

func TestListToolFiltersByParent(t *testing.T) {
	backend := newShop(t)
	c := connect(t, backend, false)
	for query, input := range map[string]arguments{
		"":                     {},
		"parentID=null":        {"parentID": nil},
		"parentID=null&":       {"parentID": "null"},
		"parentID=" + treeRoot: {"parentID": treeRoot[28:]},
	} {
		input["limit"] = 1
		var got []sessionstore.Session
		for _, page := range c.pages("list_sessions", input) {
			got = append(got, decode[struct{ Sessions []sessionstore.Session }](t, page).Sessions...)
		}

		want := decode[sessionstore.Page](t, backend.answer(newRequest("/api/session?"+query)).Body.String()).Data
		want = slices.DeleteFunc(want, func(s sessionstore.Session) bool {
			return !strings.HasPrefix(s.Location.Directory+"/", backend.Dir+"/")
		})
		if len(want) < 2 || !slices.Equal(got, want) {
			t.Errorf("%q: got %+v, want %+v", query, got, want)
		}
	}
}

func TestToolsSeeOnlyThisRepository(t *testing.T) {
	backend := plant(t, "Notes\nkumquat", 0)
	// A neighbour whose path starts alike has the commit, but none of the sessions.
	testenv.Git(t, backend.Dir, "clone", ".", "../sho")
	backend.Dir = strings.TrimSuffix(backend.Dir, "p")
	cursor := decode[sessionstore.Page](t, backend.answer(newRequest("/api/session?limit=1")).Body.String()).Cursor.Next
	narrow := connect(t, backend, false)
	wide := connect(t, backend, true)

	for _, test := range []struct {
		tool, text string
		input      arguments
	}{
		{"show_commit", "kumquat", arguments{}},
		{"list_commits", `"title":"Notes"`, arguments{}},
		{"blame_line", "Take notes.", arguments{"file": "notes.txt", "line": 1}},
		{"show_diff", "Take notes.", arguments{"revision": "HEAD"}},
		{"triage_log", "Take notes.", arguments{"log": notesLog, "range": "HEAD~2..HEAD"}},
		{"read_transcript", "kumquat", arguments{"sessionID": plantedID}},
		{"list_sessions", plantedID, arguments{"search": "notes"}},
		{"list_sessions", "Alpha", arguments{"parentID": treeRoot}},
	} {
		for _, format := range []string{"text", "json"} {
			test.input["format"] = format
			text, _ := narrow.call(test.tool, test.input)
			lacksHint := test.input["search"] == nil && !strings.Contains(text, "--all")
			if strings.Contains(text, test.text) || lacksHint {
				t.Errorf("%s %v: %s", test.tool, test.input, text)
			}
		}
		if text := wide.whole(test.tool, test.input); !strings.Contains(text, test.text) {
			t.Errorf("--all: %s %v: %s", test.tool, test.input, text)
		}
	}
	if text, failed := narrow.call("list_sessions", arguments{"cursor": *cursor}); !failed {
		t.Errorf("a cursor without the scope was taken: %s", text)
	}
}

func TestAnswersAreRedacted(t *testing.T) {
	token := testenv.Secrets(1)[2].Value
	c := connect(t, plant(t, token+"\n"+testenv.Markup, 0), false)
	for tool, input := range map[string]arguments{
		"show_commit": {}, "list_commits": {}, "list_sessions": {}, "read_transcript": {"sessionID": plantedID},
		"blame_line": {"file": "notes.txt", "line": 2}, "triage_log": {"log": notesLog},
	} {
		text := c.inBothFormats(tool, input)
		hasSecret := strings.Contains(text, token) || strings.Contains(text, testenv.Excluded)
		if hasSecret || !strings.Contains(text, "[REDACTED:") {
			t.Errorf("%s: %s", tool, text)
		}
	}

	for search, want := range map[string]int{token[:12]: 0, testenv.Excluded: 0, "REMEMBER the": 1} {
		found := c.whole("read_transcript", arguments{"sessionID": plantedID, "search": search})
		if got := decode[stretch](t, found).Events; len(got) != want {
			t.Errorf("search %q: %+v", search, got)
		}
	}
}

func TestPagesReachEverything(t *testing.T) {
	if testing.Short() {
		t.Skip("it pages through a long session")
	}

	long := strings.Repeat("größer ", 5000) + "needle" + strings.Repeat(" 値\"", 5000)
	backend := plant(t, long, 300)
	c := connect(t, backend, false)

	var steps []int64
	for _, page := range c.pages("read_transcript", arguments{"sessionID": plantedID}) {
		for _, event := range decode[stretch](t, page).Events {
			steps = append(steps, event.Seq)
		}
	}
	if len(steps) != 306 || len(slices.Compact(steps)) != 306 {
		t.Fatalf("steps %v", steps)
	}

	gaps := regexp.MustCompile(`\[… \d+ bytes …\]`)
	var parts []string
	firstStep := arguments{"sessionID": plantedID, "from": steps[0], "to": steps[0]}
	for _, page := range c.pages("read_transcript", firstStep) {
		parts = append(parts, gaps.ReplaceAllString(decode[stretch](t, page).Events[0].Text, ""))
	}
	if joined := strings.Join(parts, ""); joined != "Take notes.\n"+long {
		t.Errorf("the prompt's pages have %d bytes, want %d", len(joined), len(long))
	}

	text, _ := c.call("read_transcript", arguments{"sessionID": plantedID, "search": "needle"})
	if !strings.Contains(text, "größer needle 値") {
		t.Errorf("the match was cut: %s", text)
	}

	for range 6 {
		testenv.Git(t, backend.Dir, "commit", "--allow-empty", "-C", "HEAD")
	}
	commits := 0
	pages := c.pages("show_commit", arguments{"revision": "HEAD~8..HEAD"})
	for _, page := range pages {
		commits += len(decode[resolver.Report](t, page).Commits)
	}
	if commits != 8 || len(pages) < 2 {
		t.Errorf("%d commits on %d pages", commits, len(pages))
	}
}

func TestTriageToolPagesSuspectsAndFailures(t *testing.T) {
	backend := plant(t, strings.Repeat("word ", 2000), 0)
	var log strings.Builder
	for i := range 40 {
		fmt.Fprintf(&log, "--- FAIL: TestMilk%d (0.00s)\n    notes.txt:1: %s\n", i, strings.Repeat("no milk ", 20))
	}
	testenv.WriteFile(t, filepath.Join(backend.Dir, "ci.log"), log.String())

	var all triage.Report
	c := connect(t, backend, false)
	for _, page := range c.pages("triage_log", arguments{"file": "ci.log", "range": "HEAD~3..HEAD"}) {
		part := decode[triage.Report](t, page)
		all.Failures = append(all.Failures, part.Failures...)
		all.Suspects = append(all.Suspects, part.Suspects...)
	}
	if len(all.Failures) != 40 || len(all.Suspects) != 3 || all.Suspects[0].SessionID != plantedID {
		t.Errorf("%d failures, and the suspects %.200v", len(all.Failures), all.Suspects)
	}
}

func TestToolsTraceAndCountLines(t *testing.T) {
	c := connect(t, plant(t, "Notes\nkumquat", 0), false)

	runs := decode[struct{ Runs []lineRun }](t, c.whole("blame_file", arguments{"file": "notes.txt", "first": 2})).Runs
	if len(runs) != 1 || runs[0].First != 2 || runs[0].Last != 3 || runs[0].SessionID != plantedID {
		t.Errorf("the runs are %+v, want lines 2 to 3 from the planted session", runs)
	}

	figures := decode[stats.Report](t, c.whole("count_lines", arguments{"by": "agent"}))
	if figures.Traced != 3 || figures.Groups[0].Name != "omp" || figures.Incomplete != 1 {
		t.Errorf("the figures are %+v, want 3 lines of omp's, and one commit whose session is lost", figures)
	}
}

func TestBadArgumentsAreExplained(t *testing.T) {
	c := connect(t, newShop(t), false)
	for _, test := range []struct {
		tool, want string
		input      arguments
	}{
		{"show_commit", `"nothing"`, arguments{"revision": "nothing"}},
		{"show_commit", "format", arguments{"format": "xml"}},
		{"triage_log", "no remote", arguments{"ci": "latest"}},
		{"show_commit", "offset", arguments{"offset": -1}},
		{"list_sessions", "want null or a session id", arguments{"parentID": ""}},
		{"triage_log", "either file or log", arguments{}},
		{"triage_log", "not a regular file", arguments{"file": ".git"}},
		{"blame_line", "lost.go", arguments{"file": "lost.go", "line": 1}},
		{"read_transcript", "sessionID", arguments{}},
		{"read_transcript", `"nobody"`, arguments{"sessionID": "nobody"}},
	} {
		if text, failed := c.call(test.tool, test.input); !failed || !strings.Contains(text, test.want) {
			t.Errorf("%s %v: %s", test.tool, test.input, text)
		}
	}
}

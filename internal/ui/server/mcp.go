package server

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"provenance/internal/base/hint"
	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/internal/ui/report"
)

const instructions = "Finds the coding-agent session behind a commit, a line or a failing CI log, " +
	"and reads its transcript.\n" +
	"Start with show_commit, blame_line, triage_log or search_sessions. " +
	"Each names a sessionID and a seq (a step), which read_transcript takes."

// tools is what the calls of one MCP server share.
type tools struct {
	Backend
	server *mcp.Server
	all    bool
	// cursors has each cursor that was handed out. One from elsewhere would bring its own scope.
	cursors sync.Map
}

// call is what one tool call works with.
type call struct {
	resolver *service.Request
	gate     *privacy.Gate
	service  *service.Service
	scope    scope
	cursors  *sync.Map
}

// MCP returns a server of read-only tools. Unless all is set, they see only the repository's sessions.
func (b Backend) MCP(all bool) *mcp.Server {
	identity := &mcp.Implementation{Name: "provenance", Version: b.Version}
	t := &tools{Backend: b, all: all, server: mcp.NewServer(identity, &mcp.ServerOptions{Instructions: instructions})}

	addTool(t, "show_commit", call.showCommit,
		"Show which agent session made a commit: "+
			"what it was asked, which subagent committed, and which tests ran before.")
	addTool(t, "triage_log", call.triageLog,
		"Rank the commits that may have caused the failures in a test, build or CI log, "+
			"with the agent's edit and prompt behind each.")
	addTool(t, "blame_line", call.blameLine,
		"Show the commit, agent session, edit, prompt and reason behind one line of a file.")
	addTool(t, "blame_file", call.blameFile,
		"Show the commit, agent session and step behind each run of lines in a file.")
	addTool(t, "show_diff", call.showDiff,
		"Show uncommitted work, a commit or a range, grouped by the requests that led to it, with the reasons. "+
			"Use it before you change or commit what another agent has in this checkout.")
	addTool(t, "list_commits", call.listCommits,
		"List commits with the agent sessions that made them or wrote their lines, or the commits of one session.")
	addTool(t, "count_lines", call.countLines,
		"Count the lines that commits add, how many are traced to agents, and the tokens spent, in groups.")
	addTool(t, "list_sessions", call.listSessions,
		"List agent sessions, most recently updated first.")
	addTool(t, "search_sessions", call.searchSessions,
		"Find sessions by words in their titles, prompts, replies, reasoning, commands and edits, best first.")
	addTool(t, "read_transcript", call.readTranscript,
		"Read a stretch of a session's prompts, replies and tool calls, or search in it. "+
			"A subagent is a session of its own.")
	return t.server
}

// addTool registers a method of call. Its input's type gives the tool's schema.
func addTool[In any](t *tools, name string, method func(call, context.Context, In) (answer, error), about string) {
	tool := &mcp.Tool{
		Name:        name,
		Description: about,
		InputSchema: inputSchema[In](),
		// Codex refuses to run a tool without these unattended.
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false),
		},
	}

	handle := func(ctx context.Context, _ *mcp.CallToolRequest, input In) (*mcp.CallToolResult, any, error) {
		request, err := t.NewRequest()
		if err != nil {
			return nil, nil, err
		}
		defer t.release(request)
		gate, err := request.NewGate()
		if err != nil {
			return nil, nil, err
		}

		// A failure is a result, which the model reads, and no error of the protocol.
		text, err := t.run(ctx, request, gate, func(c call) (answer, error) { return method(c, ctx, input) })
		if err != nil {
			text = explain(ctx, gate, err)
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil, nil
	}
	mcp.AddTool(t.server, tool, handle)
}

// count is an argument that cannot be negative.
type count int

func inputSchema[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[count]():        {Type: "integer", Minimum: new(0.0)},
		reflect.TypeFor[parentFilter](): {Types: []string{"string", "null"}},
	}})
	if err != nil {
		panic(err) // the types are ours
	}
	return schema
}

// run makes one call of a tool, and returns its answer as JSON.
func (t *tools) run(ctx context.Context, res *service.Request, gate *privacy.Gate, tool func(call) (answer, error)) (text string, err error) {
	c := call{resolver: res, gate: gate, service: t.Service, cursors: &t.cursors}
	if !t.all {
		if c.scope, err = scopeOf(ctx, res.Dir); err != nil {
			return "", err
		}
	}

	result, err := tool(c)
	if err != nil {
		return "", err
	}
	result.Notice = notice

	var out strings.Builder
	err = report.JSON(&out, result, false)
	return out.String(), err
}

// explain redacts an error, which may quote a transcript or a log.
func explain(ctx context.Context, gate *privacy.Gate, err error) string {
	text := fmt.Sprintf("%.2000s", report.Line(privacy.Redacted(ctx, gate, err.Error())))
	if cure := hint.Of(err); cure != "" {
		text += "\nhint: " + report.Line(privacy.Redacted(ctx, gate, cure))
	}
	return text
}

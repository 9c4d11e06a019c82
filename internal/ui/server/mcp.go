package server

import (
	"context"
	"fmt"
	"reflect"
	"sync"

	json "github.com/go-json-experiment/json/v1"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"provenance/internal/base/hint"
	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/internal/ui/report"
)

const instructions = "Finds the coding-agent session, request and edit behind a commit, a line or a failed CI run. " +
	"Use triage_log when a test that used to pass fails, blame_line before you change code that looks odd, " +
	"and show_diff when the checkout has uncommitted work that is not yours. " +
	"Answers name sessions and steps, which read_transcript takes as sessionID, from and to."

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
	// wantsJSON is the argument format, which every tool has.
	wantsJSON bool
}

// MCP returns a server of read-only tools. Unless all is set, they see only the repository's sessions.
func (b Backend) MCP(all bool) *mcp.Server {
	identity := &mcp.Implementation{Name: "provenance", Version: b.Version}
	t := &tools{Backend: b, all: all, server: mcp.NewServer(identity, &mcp.ServerOptions{Instructions: instructions})}

	addTool(t, "triage_log", call.triageLog,
		"Use when CI is red, or a test that used to pass fails, before you change anything. "+
			"Ranks the commits that may have caused it, each with the agent's edit and the request behind it.")
	addTool(t, "show_commit", call.showCommit,
		"Use to review a commit, a branch or a pull request, or before you revert one. "+
			"Shows what its agent sessions were asked, why they did it, and which tests ran.")
	addTool(t, "blame_line", call.blameLine,
		"Use before you change or delete code that looks odd. Shows the request, the edit and the reason behind one line.")
	addTool(t, "blame_file", call.blameFile,
		"Use to find which parts of a file an agent wrote. Lists the commit, session and step of each run of lines.")
	addTool(t, "show_diff", call.showDiff,
		"Use before you discard, stash or commit uncommitted work that is not yours, or to read a change with its reasons. "+
			"Shows uncommitted work, a commit or a range, grouped by the requests that led to it.")
	addTool(t, "search_sessions", call.searchSessions,
		"Use to find where something was discussed, tried or decided before. "+
			"Finds sessions by words in their titles, prompts, replies, reasoning, commands and edits, best first.")
	addTool(t, "read_transcript", call.readTranscript,
		"Use when another tool has named a session and a step, and you need what was said or run there. "+
			"Reads or searches a stretch of a session. A subagent is a session of its own.")
	addTool(t, "list_commits", call.listCommits,
		"Use to see which commits came from which sessions, or what one session committed. Lists a line for each commit.")
	addTool(t, "list_sessions", call.listSessions,
		"Use to see what agents have lately worked on here, or a session's subagents. Lists the most recently updated first.")
	addTool(t, "count_lines", call.countLines,
		"Use when asked how much agents wrote or spent. Counts added lines, traced lines and tokens, in groups.")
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

	handle := func(ctx context.Context, asked *mcp.CallToolRequest, input In) (*mcp.CallToolResult, any, error) {
		var common struct{ Format string }
		_ = json.Unmarshal(asked.Params.Arguments, &common) // they have passed the schema, and may be left out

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
		c := call{resolver: request, gate: gate, service: t.Service, cursors: &t.cursors, wantsJSON: common.Format == "json"}
		text, err := t.run(ctx, c, func(c call) (answer, error) { return method(c, ctx, input) })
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

	schema.Properties["format"] = &jsonschema.Schema{
		Type: "string", Enum: []any{"text", "json"}, Description: "The default is text. json is several times as long.",
	}
	return schema
}

// run makes one call of a tool, and returns its answer.
func (t *tools) run(ctx context.Context, c call, tool func(call) (answer, error)) (text string, err error) {
	if !t.all {
		if c.scope, err = scopeOf(ctx, c.resolver.Dir); err != nil {
			return "", err
		}
	}

	result, err := tool(c)
	if c.wantsJSON {
		return result.asJSON(), err
	}
	return result.asText(), err
}

// explain redacts an error, which may quote a transcript or a log.
func explain(ctx context.Context, gate *privacy.Gate, err error) string {
	text := fmt.Sprintf("%.2000s", report.Line(privacy.Redacted(ctx, gate, err.Error())))
	if fix := hint.Of(err); fix != "" {
		text += "\nhint: " + report.Line(privacy.Redacted(ctx, gate, fix))
	}
	return text
}

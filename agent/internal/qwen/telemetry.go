package qwen

import (
	"path/filepath"
	"strings"

	"provenance/agent/internal/genai"
	"provenance/agent/internal/jsonl"
	"provenance/transcript"
)

// telemetry is a row from which Qwen Code makes its statistics. It is the only record of a script's calls, and of
// requests outside the conversation. A root's transcript has those of its subagents too.
type telemetry struct {
	Name string       `json:"event.name"`
	Time jsonl.Millis `json:"event.timestamp"`

	CallID    string    `json:"call_id"`
	ScriptID  string    `json:"parent_call_id"`
	Tool      string    `json:"function_name"`
	Arguments jsonl.Raw `json:"function_args"`
	Duration  float64   `json:"duration_ms"`
	Status    string    `json:"status"`
	Execution string    `json:"execution_status"`
	Error     jsonl.Raw `json:"error"`

	Model    string `json:"model"`
	PromptID string `json:"prompt_id"`
	Subagent string `json:"subagent_type"`
	Prompt   int64  `json:"input_token_count"`
	Cached   int64  `json:"cached_content_token_count"`
	Output   int64  `json:"output_token_count"`
	Total    int64  `json:"total_token_count"`
}

func (t *telemetry) nestedCall() genai.NestedCall {
	call := genai.NestedCall{
		Call:   genai.Call{ID: t.CallID, Tool: t.Tool, Arguments: t.Arguments},
		Result: genai.Result{Failed: t.Status != "success", NeverRan: t.Execution == "not_started"},
		Start:  int64(t.Time) - int64(t.Duration),
		End:    int64(t.Time),
	}
	_ = jsonl.Unmarshal(t.Error, &call.Result.Body.Error) // it has failed, whatever the cause
	return call
}

func (r *reader) readTelemetry(t *telemetry) {
	if t.ScriptID != "" {
		r.AddNestedCall(t.ScriptID, t.nestedCall())
	}

	// A subagent's tokens are in its own transcript.
	if t.Name != "qwen-code.api_response" || t.Subagent != "" {
		return
	}

	// A request that belongs to a turn has its number: <session>########<turn>. Its response may yet be dropped.
	spent := usage{Prompt: t.Prompt, Cached: t.Cached, Candidates: t.Output, Total: t.Total}.tokens()
	if strings.Contains(t.PromptID, "########") {
		r.Spend(spent)
		r.lastCounted = spent
	} else if spent != (transcript.Usage{}) {
		r.AddSideCall(t.Model, spent)
	}
}

// addCallsOf adds the calls of a subagent's script, from its root's transcript.
func (r *reader) addCallsOf(scriptID string) {
	if r.scriptCalls == nil {
		r.scriptCalls = scriptCallsInRoot(r.path)
	}
	for _, call := range r.scriptCalls[scriptID] {
		r.AddNestedCall(scriptID, call)
	}
}

// scriptCallsInRoot has nothing of a root that cannot be read. Its subagents' scripts are then marked as unknown.
func scriptCallsInRoot(subagentPath string) map[string][]genai.NestedCall {
	tree := filepath.Dir(subagentPath)
	name := filepath.Base(tree) + subagentPath[strings.LastIndex(subagentPath, ".jsonl"):]

	calls := map[string][]genai.NestedCall{}
	for _, dir := range rootDirs {
		file := &jsonl.File{Path: filepath.Join(tree, "..", "..", dir, name)}
		for row := range jsonl.Containing[row](file, `"parent_call_id"`) {
			if t := &row.Payload.Event; t.ScriptID != "" {
				calls[t.ScriptID] = append(calls[t.ScriptID], t.nestedCall())
			}
		}
		file.Close()
	}
	return calls
}

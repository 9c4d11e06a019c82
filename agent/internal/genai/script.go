package genai

import (
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/script"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// scriptTool takes a JavaScript program, which calls Qwen Code's other tools.
const scriptTool = "exec"

// NestedCall is a call that a script made. Only one that failed has a result of its own.
type NestedCall struct {
	Call
	Result     Result
	Start, End int64
}

// AddNestedCall adds a step for a call of a script that is still running. It passes over any other script's.
func (r *Reader) AddNestedCall(scriptID string, nested NestedCall) {
	outer := r.queue.Call(scriptID)
	if outer == nil {
		return
	}

	r.StartCall(nested.Call)
	call := r.queue.Call(nested.ID)
	nested.Result.CallID = nested.ID
	r.EndCall(nested.Result)
	call.Time = max(nested.Start, outer.Time)
	toolcall.End(call, nested.End)

	// Qwen Code calls a command a success if it exits with 0, or goes to the background.
	var args arguments
	_ = jsonl.Unmarshal(nested.Arguments, &args)
	call.ExitUnknown = call.ExitUnknown && (args.InBackground || call.Tool != "run_shell_command")

	toolcall.HandOver(outer, *call)
	r.nested[scriptID] = append(r.nested[scriptID], call)
}

// endScript gives each call of a script what that printed of its result.
func (r *Reader) endScript(outer *transcript.Event) {
	toolcall.End(outer, r.Time)
	calls := r.nested[outer.CallID]
	delete(r.nested, outer.CallID)

	// Without a record of its calls, there is only the script itself, with an outcome that is not its commands'.
	if len(calls) == 0 {
		program, _ := script.Read(outer.Command)
		outer.Unknown = len(program.Calls) > 0 && !outer.Failed
		outer.ExitUnknown = !outer.Failed
		return
	}

	// A result that is printed whole is a line of JSON, which names its call.
	outputs := map[string]string{}
	for line := range strings.Lines(outer.Output) {
		var printed struct {
			CallID string `json:"callId"`
			Output string `json:"output"`
		}
		if strings.HasPrefix(line, "{") && jsonl.Unmarshal([]byte(line), &printed) == nil && printed.CallID != "" {
			outputs[printed.CallID] = printed.Output
		}
	}
	if len(outputs) == 0 && len(calls) == 1 {
		outputs[calls[0].CallID] = outer.Output
	}

	for _, call := range calls {
		output, isPrinted := outputs[call.CallID]
		if !isPrinted || call.Failed {
			continue
		}

		call.Output = output
		if report, ok := readShellReport(output, ""); ok && call.Command != "" {
			call.Output = report.output
			call.ExitCode = report.exitCode
			call.Failed = report.exitCode != 0
		}
	}
}

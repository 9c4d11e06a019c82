package omp

import (
	"cmp"
	"slices"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/script"
	"provenance/agent/internal/toolcall"
	"provenance/internal/base/lazy"
	"provenance/transcript"
)

// scriptTool takes a JavaScript program, which calls pi's other tools.
const scriptTool = "codemode"

// nestedCalls is pi's record of the calls that a tool made. It has no outputs, and leaves out long arguments.
type nestedCalls struct {
	Calls []nestedCall `json:"calls"`
}

type nestedCall struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Arguments jsonl.Raw `json:"arguments"`
	Status    string    `json:"status"`
	Error     string    `json:"error"`
}

// maxNestedCalls is where pi stops recording.
const maxNestedCalls = 256

// readNestedCalls adds a step for each call that an ended one made, and fills the record's gaps from a script's text.
func (r *reader) readNestedCalls(outer *transcript.Event, result *message) {
	program, _ := script.Read(outer.Command) // then the record stands alone
	if result.Nested == nil {
		// Releases that keep no record leave only the script itself, with an outcome that is not its commands'.
		outer.Unknown = len(program.Calls) > 0 && !outer.Failed
		outer.ExitUnknown = !outer.Failed
		return
	}

	calls := result.Nested.Calls
	isInStep := slices.EqualFunc(calls, program.Calls, func(a nestedCall, b script.Call) bool { return a.Name == b.Tool })
	outputs := make([]string, len(calls))
	if isInStep {
		outputs = outputsOf(program, outer.Output)
	}

	outer.Unknown = len(calls) >= maxNestedCalls
	for i, nested := range calls {
		if len(nested.Arguments) == 0 && isInStep && program.Calls[i].Exact {
			nested.Arguments = program.Calls[i].Argument
		}

		call := newCall(block{ID: nested.ID, Name: nested.Name, Arguments: nested.Arguments}, r.directory)
		call.Time = outer.Time
		call.Model = outer.Model
		output := cmp.Or(outputs[i], nested.Error)
		complete(&call, &message{Content: []block{{Text: output}}, IsError: nested.Status == "error"}, r.time)
		if call.Failed {
			call.ExitCode = exitCodeIn(nested.Error)
		}
		call.ExitUnknown = nested.Status == "unfinished" && call.Command != ""

		toolcall.HandOver(outer, call)
		r.add(call)
	}
}

var itemHeading = lazy.Regexp(`(?m)\n?^==> text \d+/\d+ <==\n`)

// outputsOf returns what a script printed of each call's output, where that can be told.
func outputsOf(program script.Program, output string) []string {
	_, output, _ = strings.Cut(output, "\nOutput:\n")
	items := itemHeading().Split(strings.TrimPrefix(output, "\n"), -1)
	if len(items) > 1 {
		items = items[1:]
	}

	printed, isMatched := program.Match(items)
	if !isMatched && len(program.Calls) == 1 {
		printed = []script.Printed{{script.Whole: output}}
	}

	outputs := make([]string, len(program.Calls))
	for i, fields := range printed {
		outputs[i] = fields.Output()
	}
	return outputs
}

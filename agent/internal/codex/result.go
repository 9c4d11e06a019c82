package codex

import (
	"strconv"
	"strings"
	"time"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// result is a tool's output without the lines that Codex puts above it for the model.
type result struct {
	output   string
	exitCode int
	duration time.Duration
	// process is set while the command is still running.
	process int64
	// hasStatus says that there is an exit code or a process.
	hasStatus bool
	// failed says that the tool did not get as far as that.
	failed bool
}

// failures start the output of such a tool.
var failures = []string{
	"apply_patch verification failed", "exec_command failed", "exec command rejected", "patch rejected",
	"failed to parse function arguments", "aborted", scriptFailed, "unsupported call",
}

// unneededLabels start the lines above an output that say nothing of its outcome.
var unneededLabels = []string{"Chunk ID: ", "Wall time", "Original token count: ", "Total output lines: "}

func parseResult(text string) result {
	if early, ok := parseEarlyResult(text); ok {
		return early
	}

	r := result{output: text, failed: markup.StartsWithAny(text, failures)}
	for rest := text; ; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		label := strings.TrimRight(line, "0123456789-")
		number, _ := strconv.ParseInt(line[len(label):], 10, 64)

		switch {
		case line == "Output:":
			r.output = rest

			// A patch that ran as a command has two sets of lines, and only the second has its exit code.
			if r.hasStatus {
				return r
			}
		case label == "Process exited with code " || label == "Exit code: ":
			r.exitCode = int(number)
			r.hasStatus = true
		case label == "Process running with session ID ":
			r.process = number
			r.hasStatus = true
		case strings.HasPrefix(line, "Duration: "):
			r.duration, _ = time.ParseDuration(strings.Replace(line[len("Duration: "):], " seconds", "s", 1))
		case !markup.StartsWithAny(line, unneededLabels):
			return r
		}
	}
}

// end completes a call whose output it already has.
func (r result) end(call *transcript.Event, time int64) {
	toolcall.End(call, time)
	call.ExitCode = r.exitCode
	call.Failed = r.exitCode != 0 || r.failed

	cause, _, _ := strings.Cut(r.output, "\n")
	switch {
	case !r.failed || call.Tool == scriptTool || strings.HasPrefix(cause, "aborted"):
	case strings.Contains(strings.ToLower(cause), "rejected"):
		toolcall.Refuse(call)
	default:
		toolcall.FailToStart(call)
	}
}

// parseEarlyResult reads the JSON in which early releases wrap a command's output.
func parseEarlyResult(text string) (result, bool) {
	var early struct {
		Output   *string `json:"output"`
		Metadata *struct {
			ExitCode int `json:"exit_code"`
		} `json:"metadata"`
	}
	if !strings.HasPrefix(text, "{") || jsonl.Unmarshal([]byte(text), &early) != nil {
		return result{}, false
	}
	if early.Output == nil || early.Metadata == nil {
		return result{}, false // the command's own JSON
	}
	return result{output: *early.Output, exitCode: early.Metadata.ExitCode, hasStatus: true}, true
}

package codex

import (
	"strconv"
	"strings"
	"time"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
)

// result is a tool's output without the lines that Codex puts above it for the model.
type result struct {
	output   string
	exitCode int
	duration time.Duration
	// process is set while the command is still running.
	process int64
	// refused says that the tool did not get as far as an exit code.
	refused bool
}

// refusals start the output of such a tool.
var refusals = []string{
	"apply_patch verification failed", "exec_command failed", "exec command rejected", "patch rejected",
	"failed to parse function arguments", "aborted", "Script failed",
}

// unneededLabels start the lines above an output that say nothing of its outcome.
var unneededLabels = []string{"Chunk ID: ", "Wall time", "Original token count: ", "Total output lines: "}

func parseResult(text string) result {
	if early, ok := parseEarlyResult(text); ok {
		return early
	}

	r := result{output: text, refused: markup.StartsWithAny(text, refusals)}
	hasStatus := false
	for rest := text; ; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		label := strings.TrimRight(line, "0123456789-")
		number, _ := strconv.ParseInt(line[len(label):], 10, 64)

		switch {
		case line == "Output:":
			r.output = rest

			// A patch that ran as a command has two sets of lines, and only the second has its exit code.
			if hasStatus {
				return r
			}
		case label == "Process exited with code " || label == "Exit code: ":
			r.exitCode = int(number)
			hasStatus = true
		case label == "Process running with session ID ":
			r.process = number
			hasStatus = true
		case strings.HasPrefix(line, "Duration: "):
			r.duration, _ = time.ParseDuration(strings.Replace(line[len("Duration: "):], " seconds", "s", 1))
		case !markup.StartsWithAny(line, unneededLabels):
			return r
		}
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
	return result{output: *early.Output, exitCode: early.Metadata.ExitCode}, true
}

package codex

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"provenance/agent/internal/jsonl"
	"provenance/internal/patch"
	"provenance/transcript"
)

// scriptTool takes a JavaScript program, which calls the other tools.
const scriptTool = "exec"

// arguments has the fields of every tool that is understood. The shell tool has had four names and two forms.
type arguments struct {
	Cmd              string      `json:"cmd"`
	Command          commandLine `json:"command"`
	Workdir          string      `json:"workdir"`
	WorkingDirectory string      `json:"working_directory"`
	Patch            string      `json:"input"`
	Process          int64       `json:"session_id"`
	Typed            string      `json:"chars"`
	File             string      `json:"file_path"`
}

// newCall also returns the process that the call asks about, if any.
func newCall(p *payload, directory string) (call transcript.Event, polls int64) {
	call = transcript.Event{Kind: transcript.Tool, Tool: cmp.Or(p.Name, "local_shell"), CallID: p.CallID, Directory: directory}
	input := cmp.Or(p.Arguments, string(p.Action))
	var args arguments
	// A tool that gives these names other types is shown by its raw input, below.
	_ = jsonl.Unmarshal([]byte(input), &args)
	switch call.Tool {
	case "exec_command", "shell_command", "shell", "local_shell":
		call.Command, call.Directory = cmp.Or(args.Cmd, string(args.Command)), resolve(directory, cmp.Or(args.Workdir, args.WorkingDirectory))
		if before, text, ok := strings.Cut(call.Command, patch.Begin); ok && strings.Contains(before, "apply_patch") {
			call.Edits = patch.Edits(call.Command)
			// What follows the patch is the here-document's last word, unless another command does.
			if _, after, _ := strings.Cut(text, patch.End); strings.HasPrefix(before, "apply_patch") && len(strings.Fields(after)) <= 1 {
				call.Command = ""
			}
		}
	case scriptTool:
		call.Command = p.Input
	case "apply_patch":
		call.Edits = patch.Edits(cmp.Or(p.Input, args.Patch))
	case "read_file":
		call.Reads = []string{args.File}
	case "write_stdin":
		polls = args.Process
		// A line typed into a running shell is a command, whose exit code nobody sees.
		if line, isLine := strings.CutSuffix(args.Typed, "\n"); isLine && strings.TrimSpace(line) != "" {
			call.Command = line
			call.ExitUnknown = true
		}
	}
	if call.Command == "" && call.Edits == nil && call.Reads == nil {
		call.Input = cmp.Or(input, quote(p.Input))
	}
	return call, polls
}

func resolve(directory, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(directory, path)
}

// quote makes free text the JSON that an event's Input is.
func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return string(quoted)
}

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

var refusals = []string{"apply_patch verification failed", "exec_command failed", "exec command rejected", "patch rejected", "failed to parse function arguments", "aborted", "Script failed"}

func parseResult(text string) result {
	var early struct {
		Output   *string `json:"output"`
		Metadata *struct {
			ExitCode int `json:"exit_code"`
		} `json:"metadata"`
	}
	if strings.HasPrefix(text, "{") && jsonl.Unmarshal([]byte(text), &early) == nil && early.Output != nil && early.Metadata != nil {
		return result{output: *early.Output, exitCode: early.Metadata.ExitCode}
	}
	r := result{output: text}
	for _, refusal := range refusals {
		r.refused = r.refused || strings.HasPrefix(text, refusal)
	}
	// A patch that ran as a command has two sets of lines, and only the second has its exit code.
	for rest, hasStatus := text, false; ; {
		line, after, _ := strings.Cut(rest, "\n")
		label := strings.TrimRight(line, "0123456789-")
		number, _ := strconv.ParseInt(line[len(label):], 10, 64)
		switch rest = after; {
		case line == "Output:":
			if r.output = rest; hasStatus {
				return r
			}
		case label == "Process exited with code " || label == "Exit code: ":
			r.exitCode, hasStatus = int(number), true
		case label == "Process running with session ID ":
			r.process, hasStatus = number, true
		case strings.HasPrefix(line, "Duration: "):
			r.duration, _ = time.ParseDuration(strings.Replace(line[len("Duration: "):], " seconds", "s", 1))
		case strings.HasPrefix(line, "Chunk ID: "), strings.HasPrefix(line, "Wall time"), label == "Original token count: ", label == "Total output lines: ":
		default:
			return r
		}
	}
}

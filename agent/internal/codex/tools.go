package codex

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/internal/parse/patch"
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
	tool := cmp.Or(p.Name, "local_shell")
	call = transcript.Event{Kind: transcript.Tool, Tool: tool, CallID: p.CallID, Directory: directory}

	// A tool that gives these names other types is shown by its raw input, below.
	input := cmp.Or(p.Arguments, string(p.Action))
	var args arguments
	_ = jsonl.Unmarshal([]byte(input), &args)

	switch tool {
	case "exec_command", "shell_command", "shell", "local_shell":
		call.Command = cmp.Or(args.Cmd, string(args.Command))
		call.Directory = disk.Within(directory, cmp.Or(args.Workdir, args.WorkingDirectory))
		readPatchInCommand(&call)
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

	if !toolcall.IsDescribed(call) {
		call.Input = cmp.Or(input, quote(p.Input))
	}
	return call, polls
}

// readPatchInCommand gives a command that runs apply_patch its edits. If it does nothing else, it is no command.
func readPatchInCommand(call *transcript.Event) {
	before, text, hasPatch := strings.Cut(call.Command, patch.Begin)
	if !hasPatch || !strings.Contains(before, "apply_patch") {
		return
	}
	call.Edits = patch.Edits(call.Command)

	// What follows the patch is the here-document's last word, unless another command does.
	_, after, _ := strings.Cut(text, patch.End)
	if strings.HasPrefix(before, "apply_patch") && len(strings.Fields(after)) <= 1 {
		call.Command = ""
	}
}

// quote makes free text the JSON that an event's Input is.
func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return string(quoted)
}

package codex

import (
	"cmp"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/internal/parse/patch"
	"provenance/transcript"
)

// scriptTool takes a JavaScript program, which calls the other tools. waitTool fetches the output of a slow one.
const (
	scriptTool = "exec"
	waitTool   = "wait"
)

// arguments has the fields of every tool that is understood. The shell tool has had four names and two forms.
type arguments struct {
	Cmd              string      `json:"cmd"`
	Command          commandLine `json:"command"`
	Workdir          string      `json:"workdir"`
	WorkingDirectory string      `json:"working_directory"`
	Patch            string      `json:"input"`
	Process          int64       `json:"session_id"`
	Cell             string      `json:"cell_id"`
	Shell            string      `json:"shell"`
	Typed            string      `json:"chars"`
	File             string      `json:"file_path"`
}

// workplace is where commands run, and in which shell, unless a call says otherwise.
type workplace struct{ directory, shell string }

// newCall also returns the process that the call asks about, if any.
func newCall(p *payload, at workplace) (call transcript.Event, polls int64) {
	tool := cmp.Or(p.Name, "local_shell")
	call = transcript.Event{Kind: transcript.Tool, Tool: tool, CallID: p.CallID, Directory: at.directory}

	// A tool that gives these names other types is shown by its raw input, below.
	input := cmp.Or(p.Arguments, string(p.Action))
	var args arguments
	_ = jsonl.Unmarshal([]byte(input), &args)

	switch tool {
	case "exec_command", "shell_command", "shell", "local_shell":
		call.Command = cmp.Or(args.Cmd, string(args.Command))
		call.Directory = disk.Within(at.directory, cmp.Or(args.Workdir, args.WorkingDirectory))
		call.Shell = toolcall.ShellOf(cmp.Or(args.Shell, at.shell))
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

	toolcall.KeepInput(&call, cmp.Or(input, toolcall.Quote(p.Input)))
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
		call.Shell = ""
	}
}

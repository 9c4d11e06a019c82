package claudecode

import (
	"strconv"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// arguments has the fields of every tool that is understood.
type arguments struct {
	replacement
	toolcall.CellEdit
	Command string        `json:"command"`
	Path    string        `json:"file_path"`
	Content string        `json:"content"`
	Edits   []replacement `json:"edits"`
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

func (r replacement) in(path string) transcript.Edit {
	return transcript.Edit{Path: path, Op: transcript.Replace, Old: r.Old, New: r.New, All: r.All}
}

func newCall(b block, directory string) transcript.Event {
	call := transcript.Event{Kind: transcript.Tool, Tool: b.Name, CallID: b.ID, Directory: directory}

	// A tool that gives these names other types is shown by its raw input, below.
	var args arguments
	_ = jsonl.Unmarshal(b.Input, &args)

	switch {
	case b.Name == "Bash" || b.Name == "PowerShell":
		call.Command = args.Command
		call.Shell = toolcall.ShellOf(b.Name)
	case b.Name == "Monitor": // it is answered at once, and its command's end is not recorded
		call.Command = args.Command
		call.ExitUnknown = args.Command != ""
	case b.Name == "NotebookEdit":
		call.Edits = args.CellEdit.Edits()
	case args.Path != "":
		args.describeFileTool(&call)
	}

	toolcall.KeepInput(&call, string(b.Input))
	return call
}

func (args arguments) describeFileTool(call *transcript.Event) {
	switch call.Tool {
	case "Read":
		call.Reads = []string{args.Path}
	case "Write":
		call.Edits = []transcript.Edit{{Path: args.Path, Op: transcript.Write, New: args.Content}}
	case "Edit":
		call.Edits = []transcript.Edit{args.in(args.Path)}
	case "MultiEdit":
		for _, edit := range args.Edits {
			call.Edits = append(call.Edits, edit.in(args.Path))
		}
	}
}

func complete(call *transcript.Event, result block, time int64) {
	toolcall.End(call, time)
	call.Output = string(result.Output.Text)
	call.Failed = result.IsError

	switch {
	case call.Failed && markup.StartsWithAny(call.Output, refusals):
		toolcall.Refuse(call)
	case call.Failed && strings.HasPrefix(call.Output, toolError):
		toolcall.FailToStart(call)
	}

	// There is no field for the code: it is the first line of the output.
	if rest, ok := strings.CutPrefix(call.Output, "Exit code "); ok && call.Failed {
		digits, output, _ := strings.Cut(rest, "\n")
		if code, err := strconv.Atoi(strings.TrimSpace(digits)); err == nil {
			call.ExitCode = code
			call.Output = output
		}
	}
}

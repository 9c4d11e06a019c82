package copilot

import (
	"cmp"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/internal/parse/patch"
	"provenance/transcript"
)

// arguments has the fields of every tool that is understood.
type arguments struct {
	Command string `json:"command"`
	ShellID string `json:"shellId"`
	Path    string `json:"path"`
	Content string `json:"file_text"`
	Old     string `json:"old_str"`
	New     string `json:"new_str"`
	Patch   string `json:"input"`
}

// newCall also returns the job whose output the call asks for, if any.
func newCall(d data, directory string) (call transcript.Event, job string) {
	call = transcript.Event{Kind: transcript.Tool, Tool: d.Tool, CallID: d.CallID, Directory: directory}

	// A tool that gives these names other types is shown by its raw input, below.
	var args arguments
	if d.Arguments.Kind() == '"' {
		_ = jsonl.Unmarshal(d.Arguments, &args.Patch)
	} else {
		_ = jsonl.Unmarshal(d.Arguments, &args)
	}

	// Some models get one tool for files, with the action as its command.
	action := d.Tool
	if action == "str_replace_editor" {
		action = cmp.Or(args.Command, action)
	}

	switch action {
	case "bash", "powershell", toolcall.Typed:
		call.Command = args.Command
		call.Shell = toolcall.ShellOf(action)
	case "read_bash", "read_powershell":
		job = args.ShellID
	case "apply_patch":
		call.Edits = patch.Edits(args.Patch)
	default:
		args.describeFileAction(action, &call)
	}

	toolcall.KeepInput(&call, string(d.Arguments))
	return call, job
}

func (args arguments) describeFileAction(action string, call *transcript.Event) {
	if args.Path == "" {
		return
	}

	switch action {
	case "view":
		call.Reads = []string{args.Path}
	case "create":
		call.Edits = []transcript.Edit{{Path: args.Path, Op: transcript.Write, New: args.Content}}
	case "edit", "str_replace", "insert":
		call.Edits = []transcript.Edit{{Path: args.Path, Op: transcript.Replace, Old: args.Old, New: args.New}}
	}
}

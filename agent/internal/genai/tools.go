package genai

import (
	"cmp"
	"slices"
	"strconv"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// arguments has the fields of every tool that is understood, in each agent's and release's spelling.
type arguments struct {
	toolcall.CellEdit
	Script       string `json:"source"`
	InBackground bool   `json:"is_background"`

	Command   string `json:"command"`
	Directory string `json:"directory"`
	DirPath   string `json:"dir_path"`
	ProcessID int    `json:"pid"`

	FilePath     string `json:"file_path"`
	AbsolutePath string `json:"absolute_path"`
	Content      string `json:"content"`

	Old           string `json:"old_string"`
	New           string `json:"new_string"`
	ReplaceAll    bool   `json:"replace_all"`
	AllowMultiple bool   `json:"allow_multiple"`
	Replacements  int    `json:"expected_replacements"`

	Paths   []string `json:"paths"`
	Include []string `json:"include"`
}

// newCall also returns the job that the call asks about, if any.
func newCall(request Call, directory string) (call transcript.Event, job string) {
	// Qwen Code calls the tools that it loads on demand through another.
	var inner struct {
		Tool      string    `json:"name"`
		Arguments jsonl.Raw `json:"arguments"`
	}
	if request.Tool == "tool_call" && jsonl.Unmarshal(request.Arguments, &inner) == nil && inner.Tool != "" {
		request.Tool = inner.Tool
		request.Arguments = inner.Arguments
	}
	call = transcript.Event{Kind: transcript.Tool, Tool: request.Tool, CallID: request.ID, Directory: directory}

	// A tool that gives these names other types is shown by its raw input, below.
	var args arguments
	_ = jsonl.Unmarshal(request.Arguments, &args)

	switch request.Tool {
	case "run_shell_command":
		call.Command = args.Command
		call.Directory = disk.Within(directory, cmp.Or(args.DirPath, args.Directory))
	case "monitor":
		call.Command = args.Command
	case scriptTool:
		call.Command = args.Script
	case "notebook_edit":
		call.Edits = args.Edits()
	case "read_background_output":
		job = strconv.Itoa(args.ProcessID)
	case "read_many_files":
		call.Reads = slices.Concat(args.Paths, args.Include)
	default:
		args.describeFileTool(&call)
		job = jobOfFile(call.Reads)
	}

	toolcall.KeepInput(&call, string(request.Arguments))
	return call, job
}

func (args arguments) describeFileTool(call *transcript.Event) {
	path := cmp.Or(args.FilePath, args.AbsolutePath)
	if path == "" {
		return
	}

	switch call.Tool {
	case "read_file":
		call.Reads = []string{path}
	case "write_file":
		call.Edits = []transcript.Edit{{Path: path, Op: transcript.Write, New: args.Content}}
	case "replace", "edit":
		all := args.ReplaceAll || args.AllowMultiple || args.Replacements > 1
		edit := transcript.Edit{Path: path, Op: transcript.Replace, Old: args.Old, New: args.New, All: all}
		if args.Old == "" {
			edit.Op = transcript.Write // that is how this tool makes a new file
		}
		call.Edits = []transcript.Edit{edit}
	}
}

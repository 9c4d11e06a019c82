package opencode

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/patch"
	"provenance/transcript"
)

// arguments has the fields of every tool that is understood. 1.x says filePath where 2.x says path.
type arguments struct {
	replacement
	Command  string        `json:"command"`
	Workdir  string        `json:"workdir"`
	FilePath string        `json:"filePath"`
	Path     string        `json:"path"`
	Content  string        `json:"content"`
	Edits    []replacement `json:"edits"`
	Patch    string        `json:"patchText"`
}

type replacement struct {
	Old string `json:"oldString"`
	New string `json:"newString"`
}

func newCall(p *part, directory string) transcript.Event {
	call := transcript.Event{Kind: transcript.Tool, Tool: cmp.Or(p.Tool, p.Name), CallID: cmp.Or(p.CallID, p.ID), Directory: directory}
	describe(&call, p.State.Input)
	started := cmp.Or(p.Time.Ran, p.Time.Created, p.State.Time.Start, p.stored)
	if p.State.Time.Start != 0 && p.stored != 0 {
		started = min(started, p.stored) // some releases of 1.x move the start with every piece of output
	}
	call.Time = int64(started)
	if p.State.Status != "completed" && p.State.Status != "error" {
		return call
	}
	call.EndTime, call.Output = int64(max(p.Time.Completed, p.State.Time.End, started, 1)), cmp.Or(p.State.Output, string(p.State.Content))
	if call.Command != "" {
		// A command that fails is "completed" all the same.
		call.ExitCode, call.Failed = exitOf(p.State.Metadata.Exit)
		call.Failed = call.Failed || string(p.State.Metadata.Timeout) == "true"
	}
	if p.State.Status == "error" {
		call.Failed, call.Output = true, strings.TrimPrefix(call.Output+"\n"+errorText(p.State.Error), "\n")
	}
	return call
}

func describe(call *transcript.Event, input jsonl.Raw) {
	var args arguments
	// A tool that gives these names other types is shown by its raw input, below.
	_ = jsonl.Unmarshal(input, &args)
	switch path := cmp.Or(args.FilePath, args.Path); {
	case call.Tool == "bash" || call.Tool == "shell":
		call.Command, call.Directory = args.Command, filepath.Join(call.Directory, args.Workdir)
		if filepath.IsAbs(args.Workdir) {
			call.Directory = args.Workdir
		}
	case call.Tool == "apply_patch" || call.Tool == "patch":
		call.Edits = patch.Edits(args.Patch)
	case path == "":
	case call.Tool == "read":
		call.Reads = []string{path}
	case call.Tool == "write":
		call.Edits = []transcript.Edit{{Path: path, New: args.Content}}
	case call.Tool == "edit" || call.Tool == "multiedit":
		if len(args.Edits) == 0 {
			args.Edits = []replacement{args.replacement}
		}
		for _, edit := range args.Edits {
			call.Edits = append(call.Edits, transcript.Edit{Path: path, Old: edit.Old, New: edit.New})
		}
	}
	if call.Command == "" && call.Edits == nil && call.Reads == nil {
		call.Input = string(input)
	}
}

// exitOf reads an exit code, which is null for a command that was killed, and absent where none was recorded.
func exitOf(exit jsonl.Raw) (code int, failed bool) {
	code, _ = strconv.Atoi(string(exit))
	return code, len(exit) > 0 && string(exit) != "0"
}

// errorText reads a string from 1.x, or an object from 2.x.
func errorText(raw jsonl.Raw) string {
	var cause struct {
		Message string `json:"message"`
	}
	if raw.Kind() == '"' {
		_ = jsonl.Unmarshal(raw, &cause.Message)
	} else {
		_ = jsonl.Unmarshal(raw, &cause)
	}
	return cmp.Or(cause.Message, string(raw))
}

func userCommand(m *message, directory string) transcript.Event {
	call := transcript.Event{Kind: transcript.Tool, Tool: "!", Command: m.Command, Directory: directory, Output: m.Output.Output}
	if m.Status != "running" {
		call.EndTime = int64(max(m.Time.Completed, m.Time.Created, 1))
		call.ExitCode, call.Failed = exitOf(m.Exit)
		call.Failed = call.Failed || m.Status == "timeout" || m.Status == "killed"
	}
	return call
}

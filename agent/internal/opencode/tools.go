package opencode

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/internal/patch"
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
	All bool   `json:"replaceAll"`
}

func newCall(p *part, directory string) transcript.Event {
	call := transcript.Event{Kind: transcript.Tool, Tool: cmp.Or(p.Tool, p.Name), CallID: cmp.Or(p.CallID, p.ID), Directory: directory}
	describe(&call, p.State.Input)
	started := cmp.Or(p.Time.Ran, p.Time.Created, p.State.Time.Start, p.stored)
	if p.State.Time.Start != 0 && p.stored != 0 {
		started = min(started, p.stored) // some releases of 1.x move the start with every piece of output
	}
	call.Time = int64(started)

	hasResult := p.State.Status == "completed" || p.State.Status == "error"
	if !hasResult || p.job() != "" {
		return call
	}
	call.EndTime, call.Output = int64(max(p.Time.Completed, p.State.Time.End, started, 1)), cmp.Or(p.State.Output, string(p.State.Content))
	if call.Command != "" {
		// A command that fails is "completed" all the same.
		p.State.Metadata.applyTo(&call)
	}

	if p.State.Status == "error" {
		cause := errorText(p.State.Error)
		call.Failed = true
		call.ExitUnknown = false
		call.Output = strings.TrimPrefix(call.Output+"\n"+cause, "\n")
		call.Refused = strings.HasPrefix(cause, "The user ")
		if call.Refused {
			_, call.Text, _ = strings.Cut(cause, "with the following feedback: ")
		}
	}
	return call
}

// job returns the name under which a call went to the background, or "".
func (p *part) job() string {
	if string(p.State.Metadata.Status) == `"running"` {
		return p.State.Metadata.ShellID
	}
	return ""
}

func (e ending) applyTo(call *transcript.Event) {
	call.ExitCode, call.Failed = exitOf(e.Exit)
	call.Failed = call.Failed || string(e.Timeout) == "true"
	call.ExitUnknown = len(e.Exit) == 0 && !call.Failed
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
		call.Edits = []transcript.Edit{{Path: path, Op: transcript.Write, New: args.Content}}
	case call.Tool == "edit" || call.Tool == "multiedit":
		if len(args.Edits) == 0 {
			args.Edits = []replacement{args.replacement}
		}
		for _, edit := range args.Edits {
			call.Edits = append(call.Edits, transcript.Edit{Path: path, Op: transcript.Replace, Old: edit.Old, New: edit.New, All: edit.All})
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

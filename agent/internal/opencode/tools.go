package opencode

import (
	"cmp"
	"strconv"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/internal/parse/patch"
	"provenance/transcript"
)

// arguments has the fields of every tool that is understood. 1.x says filePath where 2.x says path.
type arguments struct {
	replacement
	Action   string        `json:"action"`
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

func readArguments(input jsonl.Raw) (args arguments) {
	// A tool that gives these names other types is shown by its raw input.
	_ = jsonl.Unmarshal(input, &args)
	return args
}

// newCall returns a call with its result, which is in the same part.
func newCall(p *part, directory string) transcript.Event {
	call := transcript.Event{
		Kind:      transcript.Tool,
		Tool:      cmp.Or(p.Tool, p.Name),
		CallID:    cmp.Or(p.CallID, p.ID),
		Time:      p.started(),
		Directory: directory,
	}
	describe(&call, p.State.Input)

	hasResult := p.State.Status == "completed" || p.State.Status == "error"
	if !hasResult || (call.Command != "" && p.job() != "") {
		return call
	}

	call.EndTime = max(int64(p.Time.Completed), int64(p.State.Time.End), call.Time, 1)
	call.Output = cmp.Or(p.State.Output, string(p.State.Content))

	// A command that fails is "completed" all the same.
	switch {
	case p.State.Status == "error":
		fail(&call, p)
	case call.Command != "" && call.Tool == kilosJobTool:
		p.State.Metadata.applyJobStatus(&call)
	case call.Command != "":
		p.State.Metadata.applyTo(&call)
	}
	return call
}

func (p *part) started() int64 {
	started := cmp.Or(p.Time.Ran, p.Time.Created, p.State.Time.Start, p.stored)
	if p.State.Time.Start != 0 && p.stored != 0 {
		started = min(started, p.stored) // some releases of 1.x move the start with every piece of output
	}
	return int64(started)
}

func fail(call *transcript.Event, p *part) {
	cause := errorText(p.State.Error)
	call.Failed = true
	call.Output = strings.TrimPrefix(call.Output+"\n"+cause, "\n")
	if call.Command != "" {
		call.ExitCode, _ = exitOf(p.State.Metadata.Exit)
	}

	call.Refused = strings.HasPrefix(cause, "The user ")
	if call.Refused {
		_, call.Text, _ = strings.Cut(cause, "with the following feedback: ")
	}
}

func (e ending) applyTo(call *transcript.Event) {
	call.ExitCode, call.Failed = exitOf(e.Exit)
	call.Failed = call.Failed || string(e.Timeout) == "true"
	call.ExitUnknown = len(e.Exit) == 0 && !call.Failed
}

func describe(call *transcript.Event, input jsonl.Raw) {
	args := readArguments(input)
	switch call.Tool {
	case "bash", "shell", kilosJobTool:
		call.Command = args.Command
		call.Directory = disk.Within(call.Directory, args.Workdir)
	case "apply_patch", "patch":
		call.Edits = patch.Edits(args.Patch)
	default:
		args.describeFileTool(call)
	}

	toolcall.KeepInput(call, string(input))
}

func (args arguments) describeFileTool(call *transcript.Event) {
	path := cmp.Or(args.FilePath, args.Path)
	if path == "" {
		return
	}

	switch call.Tool {
	case "read":
		call.Reads = []string{path}
	case "write":
		call.Edits = []transcript.Edit{{Path: path, Op: transcript.Write, New: args.Content}}
	case "edit", "multiedit":
		if len(args.Edits) == 0 {
			args.Edits = []replacement{args.replacement}
		}
		for _, edit := range args.Edits {
			call.Edits = append(call.Edits, transcript.Edit{
				Path: path, Op: transcript.Replace, Old: edit.Old, New: edit.New, All: edit.All,
			})
		}
	}
}

// exitOf reads an exit code, which is null for a command that was killed, and absent where none was recorded.
func exitOf(exit jsonl.Raw) (code int, failed bool) {
	if len(exit) == 0 {
		return 0, false
	}

	number, err := strconv.ParseFloat(strings.Trim(string(exit), `"`), 64)
	return int(number), err != nil || number != 0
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

// typedCall returns a command that the user typed, which 2.x keeps as a message.
func typedCall(m *message, directory string) transcript.Event {
	call := transcript.Event{
		Kind: transcript.Tool, Tool: toolcall.Typed, Command: m.Command, Directory: directory, Output: m.Output.Output,
	}
	if m.Status == "running" {
		return call
	}

	call.EndTime = int64(max(m.Time.Completed, m.Time.Created, 1))
	call.ExitCode, call.Failed = exitOf(m.Exit)
	call.Failed = call.Failed || m.Status == "timeout" || m.Status == "killed"
	return call
}

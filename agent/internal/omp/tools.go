package omp

import (
	"cmp"
	"strconv"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/agent/internal/toolcall"
	"provenance/internal/base/lazy"
	"provenance/transcript"
)

// arguments has the fields of every tool that is understood.
type arguments struct {
	replacement
	Command   string        `json:"command"`
	Code      string        `json:"code"`
	Directory string        `json:"cwd"`
	Path      string        `json:"path"`
	Content   string        `json:"content"`
	Edits     []replacement `json:"edits"`
	// Patch is omp's default form of an edit, which names its files inside.
	Patch string `json:"input"`
}

// replacement is spelt one way by pi and another by omp.
type replacement struct {
	OldText   string `json:"oldText"`
	NewText   string `json:"newText"`
	OldString string `json:"old_string"`
	NewString string `json:"new_string"`
	All       bool   `json:"replace_all"`
}

func (r replacement) in(path string) transcript.Edit {
	return transcript.Edit{
		Path: path,
		Op:   transcript.Replace,
		Old:  r.OldText + r.OldString,
		New:  r.NewText + r.NewString,
		All:  r.All,
	}
}

// patchedFile matches the heading of a file in a patch: omp's own [FILE#TAG], or that of apply_patch.
var patchedFile = lazy.Regexp(`(?m)^\[(.+)#\w+\]\r?$|^\*\*\* \w+ File: (.+?)\r?$`)

func newCall(b block, directory string) transcript.Event {
	call := transcript.Event{Kind: transcript.Tool, Tool: b.Name, CallID: b.ID, Directory: directory}

	// A tool that gives these names other types is shown by its raw input, below.
	var args arguments
	_ = jsonl.Unmarshal(b.Arguments, &args)
	path := filePath(args.Path)
	isFile := path != ""

	switch {
	case b.Name == "bash" || b.Name == "powershell" || b.Name == "eval" || b.Name == scriptTool:
		call.Command = cmp.Or(args.Command, args.Code)
		call.Shell = toolcall.ShellOf(b.Name)
		call.Directory = disk.Within(directory, args.Directory)
	case b.Name == "read":
		call.Reads = readPaths(args.Path)
	case b.Name == "write" && isFile:
		call.Edits = []transcript.Edit{{Path: path, Op: transcript.Write, New: args.Content}}
	case b.Name == "edit" && isFile:
		if len(args.Edits) == 0 {
			args.Edits = []replacement{args.replacement}
		}
		for _, edit := range args.Edits {
			call.Edits = append(call.Edits, edit.in(path))
		}
	case isEditTool(b.Name):
		// Only the result has the texts.
		for _, match := range patchedFile().FindAllStringSubmatch(args.Patch, -1) {
			patched := match[1] + match[2]
			call.Edits = append(call.Edits, transcript.Edit{Path: patched, Op: transcript.Replace, Cut: true})
		}
	}

	toolcall.KeepInput(&call, string(b.Arguments))
	if strings.Contains(args.Path, "://") { // one of omp's devices
		call.Unknown = false
	}
	return call
}

func isEditTool(name string) bool { return name == "edit" || name == "apply_patch" }

func complete(call *transcript.Event, result *message, time int64) {
	call.EndTime = max(time, 1)
	call.Output = result.text()
	call.Failed = result.IsError

	if call.Failed {
		call.ExitCode = exitCodeIn(call.Output)
	}

	switch {
	case call.Failed && call.ExitCode == 0 && markup.StartsWithAny(call.Output, refusals):
		toolcall.Refuse(call)
	case call.Failed && call.ExitCode == 0 && markup.StartsWithAny(call.Output, obstacles):
		toolcall.FailToStart(call)
	case !call.Failed && isEditTool(call.Tool):
		readAppliedEdits(call, result.Details)
	}
}

// These start the result of a call that never ran: because it was declined, or for another reason.
var (
	refusals  = []string{"Tool call denied", "Tool execution was blocked", "Blocked"}
	obstacles = []string{"Skipped due to", "Validation failed"}
)

// exitCodeIn reads the end of an output. Only omp has a field for the code, but both agents write this line.
func exitCodeIn(output string) int {
	const phrase = "Command exited with code "
	at := strings.LastIndex(output, phrase)
	if at < 0 {
		return 0
	}

	digits, _, _ := strings.Cut(output[at+len(phrase):], "\n")
	code, _ := strconv.Atoi(strings.TrimSpace(digits))
	return code
}

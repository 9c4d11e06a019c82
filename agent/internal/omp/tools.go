package omp

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"provenance/agent/internal/jsonl"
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

var patchedFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\[(.+)#\w+\]\r?$|^\*\*\* \w+ File: (.+?)\r?$`)
})

func newCall(b block, directory string) transcript.Event {
	call := transcript.Event{Kind: transcript.Tool, Tool: b.Name, CallID: b.ID, Directory: directory}
	var args arguments
	// A tool that gives these names other types is shown by its raw input, below.
	_ = jsonl.Unmarshal(b.Arguments, &args)
	path := filePath(args.Path)
	isFile := path != ""

	switch {
	case b.Name == "bash" || b.Name == "eval":
		call.Command, call.Directory = cmp.Or(args.Command, args.Code), filepath.Join(directory, args.Directory)
		if filepath.IsAbs(args.Directory) {
			call.Directory = args.Directory
		}
	case b.Name == "read":
		call.Reads = readPaths(args.Path)
	case b.Name == "write" && isFile:
		call.Edits = []transcript.Edit{{Path: path, Op: transcript.Write, New: args.Content}}
	case b.Name == "edit" && isFile:
		if len(args.Edits) == 0 {
			args.Edits = []replacement{args.replacement}
		}
		for _, r := range args.Edits {
			call.Edits = append(call.Edits, transcript.Edit{
				Path: path, Op: transcript.Replace, Old: r.OldText + r.OldString, New: r.NewText + r.NewString, All: r.All,
			})
		}
	case b.Name == "edit" || b.Name == "apply_patch":
		for _, match := range patchedFile().FindAllStringSubmatch(args.Patch, -1) {
			call.Edits = append(call.Edits, transcript.Edit{Path: match[1] + match[2], Op: transcript.Replace, Cut: true})
		}
	}
	if call.Command == "" && call.Edits == nil && call.Reads == nil {
		call.Input = string(b.Arguments)
	}
	return call
}

// fileResult is what an edit did to one file. Whatever the edit's form, omp reports it as a diff.
type fileResult struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
	Op   string `json:"op"`
	// MovedFrom is set if Path is a new name.
	MovedFrom string `json:"sourcePath"`
}

func complete(call *transcript.Event, result message, time int64) {
	call.EndTime, call.Output, call.Failed = max(time, 1), result.text(), result.IsError
	if call.Failed {
		call.ExitCode = exitCodeIn(call.Output)
		call.Refused = call.ExitCode == 0 && refusal().MatchString(call.Output)
		return
	}

	var details struct {
		fileResult
		Files []fileResult `json:"perFileResults"`
	}
	if call.Tool != "edit" && call.Tool != "apply_patch" || jsonl.Unmarshal(result.Details, &details) != nil {
		return
	}
	if len(details.Files) == 0 {
		details.Files = []fileResult{details.fileResult}
	}
	var edits []transcript.Edit
	for _, file := range details.Files {
		if file.Path == "" && len(call.Edits) > 0 {
			file.Path = call.Edits[0].Path
		}
		if file.MovedFrom != "" {
			edits = append(edits, transcript.Edit{Path: file.MovedFrom, Op: transcript.Rename, To: file.Path})
		}
		if file.Op == "delete" {
			edits = append(edits, transcript.Edit{Path: file.Path, Op: transcript.Delete})
		} else {
			edits = append(edits, hunks(file)...)
		}
	}
	if len(edits) > 0 {
		call.Edits, call.Input = edits, ""
	}
}

// refusal starts the result of a call that never ran.
var refusal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:Tool call denied|Tool execution was blocked|Blocked|Skipped due to|Validation failed)`)
})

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

var diffRow = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+ ] *(\d+)[| ]`) })

// hunks reads a diff whose rows are numbered: "+12|text" from omp, "+12 text" from pi.
func hunks(file fileResult) []transcript.Edit {
	var edits []transcript.Edit
	var before, after strings.Builder
	start := 0

	// The empty row at the end closes the last hunk.
	for row := range strings.SplitSeq(file.Diff+"\n", "\n") {
		match := diffRow().FindStringSubmatch(row)
		if match == nil {
			if before.String() != after.String() {
				edits = append(edits, transcript.Edit{
					Path: file.Path, Op: transcript.Replace, Old: before.String(), New: after.String(), Line: start,
				})
			}
			before.Reset()
			after.Reset()
			start = 0
			continue
		}

		if start == 0 {
			start, _ = strconv.Atoi(match[1])
		}
		text := row[len(match[0]):] + "\n"
		if row[0] != '+' {
			before.WriteString(text)
		}
		if row[0] != '-' {
			after.WriteString(text)
		}
	}
	return edits
}

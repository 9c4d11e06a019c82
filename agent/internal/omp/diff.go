package omp

import (
	"strconv"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/internal/base/lazy"
	"provenance/transcript"
)

// fileResult is what an edit did to one file. Whatever the edit's form, omp reports it as a diff.
type fileResult struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
	Op   string `json:"op"`
	// MovedFrom is set if Path is a new name.
	MovedFrom string `json:"sourcePath"`
}

// readAppliedEdits puts what a result says was changed in the place of what the call asked for.
func readAppliedEdits(call *transcript.Event, raw jsonl.Raw) {
	var details struct {
		fileResult
		Files []fileResult `json:"perFileResults"`
	}
	if jsonl.Unmarshal(raw, &details) != nil {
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
		edits = append(edits, file.edits()...)
	}

	if len(edits) > 0 {
		call.Edits = edits
		call.Input = ""
		call.Unknown = false
	}
}

func (file fileResult) edits() []transcript.Edit {
	var edits []transcript.Edit
	if file.MovedFrom != "" {
		edits = append(edits, transcript.Edit{Path: file.MovedFrom, Op: transcript.Rename, To: file.Path})
	}

	if file.Op == "delete" {
		return append(edits, transcript.Edit{Path: file.Path, Op: transcript.Delete})
	}
	return append(edits, file.hunks()...)
}

var diffRow = lazy.Regexp(`^[-+ ] *(\d+)[| ]`)

// hunks reads a diff whose rows are numbered: "+12|text" from omp, "+12 text" from pi.
func (file fileResult) hunks() []transcript.Edit {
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

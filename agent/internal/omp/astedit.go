package omp

import (
	"path/filepath"
	"strconv"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/internal/base/lazy"
	"provenance/transcript"
)

// ast_edit only proposes changes, and shows the start of each. A later call applies or discards
// them, so that call gets the edits. Either is a tool of its own, or a write to xd://TOOL.

// astDetails has the fields of both calls' results.
type astDetails struct {
	Directory string `json:"cwd"`
	Files     []struct {
		Path  string `json:"path"`
		Count int    `json:"count"`
	} `json:"fileReplacements"`

	Action string `json:"action"`
	Source string `json:"sourceToolName"`
}

// astShown is how many characters of a change's first line are shown.
const astShown = 120

var astRow = lazy.Regexp(`(?m)^-(\d+)(?::\d+ |:)(.*)\n\+\d+(?::\d+ |:)(.*)`)

func (r *reader) readASTEdit(call *transcript.Event, raw jsonl.Raw) {
	var details struct {
		astDetails
		Device struct {
			Inner astDetails `json:"inner"`
		} `json:"xdev"`
	}
	if call.Failed || len(raw) == 0 || jsonl.Unmarshal(raw, &details) != nil {
		return
	}

	result := details.Device.Inner
	if call.Tool != "write" {
		result = details.astDetails
	}

	switch {
	case len(result.Files) > 0:
		r.proposed = proposedEdits(result, call.Output)
	case result.Source == "ast_edit" && result.Action == "apply":
		call.Edits = r.proposed
		r.proposed = nil
	}
}

// proposedEdits shares the changes in output out among the files.
func proposedEdits(result astDetails, output string) []transcript.Edit {
	var edits []transcript.Edit
	for _, file := range result.Files {
		path := disk.Within(result.Directory, file.Path)

		// With several files, the changes stand under headings that end with each file's name.
		section := output
		if at := strings.Index(output, filepath.Base(path)); at >= 0 {
			section = output[at:]
		}

		for _, row := range astRow().FindAllStringSubmatch(section, max(file.Count, 0)) {
			line, _ := strconv.Atoi(row[1])
			edits = append(edits, transcript.Edit{
				Path: path, Op: transcript.Replace, Old: row[2], New: row[3], Line: line, Cut: len(row[3]) >= astShown,
			})

			// Another file may have the same name, and must not get this change too.
			output = strings.Replace(output, row[0], "", 1)
		}
	}
	return edits
}

package toolcall

import (
	"strings"

	"provenance/transcript"
)

// CellEdit has the arguments of the tools that edit a cell of a Jupyter notebook.
type CellEdit struct {
	Notebook string `json:"notebook_path"`
	Source   string `json:"new_source"`
}

// Edits returns the cell as the notebook's file has it, which is JSON. The format allows a list of the cell's
// lines, or one string. Agents write either, and Jupyter saves a list, so there is an edit for each form.
func (c CellEdit) Edits() []transcript.Edit {
	if c.Notebook == "" {
		return nil
	}
	if c.Source == "" { // the cell was emptied or deleted, and the call does not say what it held
		return []transcript.Edit{{Path: c.Notebook, Op: transcript.Replace, Cut: true}}
	}

	var lines []string
	for line := range strings.Lines(c.Source) {
		lines = append(lines, "    "+Quote(line))
	}
	return []transcript.Edit{
		{Path: c.Notebook, Op: transcript.Replace, New: strings.Join(lines, ",\n") + "\n"},
		{Path: c.Notebook, Op: transcript.Replace, New: `   "source": ` + Quote(c.Source) + "\n"},
	}
}

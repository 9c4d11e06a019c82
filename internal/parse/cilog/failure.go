package cilog

import "strconv"

// Result is what a log says of its run.
type Result struct {
	Failures []Failure
	// Flaky has the tests that failed and then passed when they were run again. They are not in Failures.
	Flaky []Failure
	// Warnings say what was passed over.
	Warnings []string
}

// Failure is a failed test, or an error from a compiler or linter. Any field may be empty.
type Failure struct {
	Test string `json:"test,omitempty"`
	// Place is where the failure was reported.
	Place
	Message string `json:"message,omitempty"`
	// Trace is every place that its output names, the innermost call first.
	Trace []Place `json:"trace,omitempty"`
	// Output is the start of what was printed about it.
	Output string `json:"-"`
}

// Place is a line of a file. File is relative to the repository's top, with slashes.
type Place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Where returns FILE:LINE, or as much of it as is known.
func (p Place) Where() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

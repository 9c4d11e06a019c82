package transcript

// Operation says what an edit did to its file.
type Operation string

// The operations.
const (
	Write   Operation = "write"   // New is the whole file
	Replace Operation = "replace" // New took the place of Old, or without an Old, was put in somewhere
	Delete  Operation = "delete"
	Rename  Operation = "rename" // the file is called To from now on
)

// Edit is a change to one file. Its paths are absolute, or relative to the event's Directory.
type Edit struct {
	Path string `json:"path"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`

	// Op is empty in older snapshots, so read it through [Edit.Operation].
	Op Operation `json:"op,omitempty"`
	// All says that every Old in the file was replaced.
	All bool `json:"all,omitempty"`
	// Line is where New starts in the file, counted from 1, if the agent says so.
	Line int    `json:"line,omitempty"`
	To   string `json:"to,omitempty"`
	// Cut says that Old or New is not all of the text.
	Cut bool `json:"cut,omitempty"`
}

// Operation returns Op, or what the texts of an edit without one imply.
func (e Edit) Operation() Operation {
	switch {
	case e.Op != "":
		return e.Op
	case e.Old == "" && e.New != "":
		return Write
	default:
		return Replace
	}
}

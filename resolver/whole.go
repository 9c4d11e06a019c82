package resolver

// WholeFile goes with a result that shows only some lines of a file. It is never shown itself, but the
// other lines may be all that says that one of those is a secret, as a column's heading does.
type WholeFile struct{ versions []string }

// Versions returns the contents that the result's lines are from.
func (w WholeFile) Versions() []string { return w.versions }

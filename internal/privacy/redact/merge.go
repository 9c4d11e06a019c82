package redact

import "maps"

// With returns a redactor that also knows what another has learned. So each tree can be learned by itself, and kept.
// It is not for redactors with a scope.
func (r *Redactor) With(other *Redactor) *Redactor {
	both := r.clone()
	maps.Copy(both.copies, other.copies)
	maps.Copy(both.copiedNames, other.copiedNames)
	maps.Copy(both.calls, other.calls)
	maps.Copy(both.steps, other.steps)
	for form := range other.values.all {
		both.values.addForm(form)
	}
	return both
}

package redact

import (
	"maps"
	"slices"
)

// With returns a redactor that also knows what another has learned. So each tree can be learned by itself, and kept.
// It is not for redactors with a scope.
func (r *Redactor) With(other *Redactor) *Redactor {
	both := r.clone()
	maps.Copy(both.copies, other.copies)
	maps.Copy(both.copiedNames, other.copiedNames)
	maps.Copy(both.calls, other.calls)
	maps.Copy(both.steps, other.steps)

	maps.Copy(both.values.all, other.values.all)
	for start, lengths := range other.values.lengths {
		all := slices.Concat(both.values.lengths[start], lengths)
		slices.Sort(all)
		both.values.lengths[start] = slices.Compact(all)
	}
	return both
}

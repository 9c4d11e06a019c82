package activity

import (
	"slices"
)

// Tree is what a root session and its subagents did.
type Tree []*Session

// Find returns the session with an id, or nil.
func (t Tree) Find(id string) *Session {
	for _, session := range t {
		if session.ID == id {
			return session
		}
	}
	return nil
}

// Root returns the root, or nil if its transcript is gone.
func (t Tree) Root() *Session {
	if len(t) == 0 {
		return nil
	}
	return t.Find(t[0].RootID)
}

// ChecksUpTo returns the checks that began up to a step, oldest first.
func (t Tree) ChecksUpTo(end Step) []Check {
	var checks []Check
	for _, session := range t {
		checks = slices.Grow(checks, len(session.Checks))
		for _, check := range session.Checks {
			if check.UpTo(end) {
				checks = append(checks, check)
			}
		}
	}

	slices.SortStableFunc(checks, func(a, b Check) int { return a.Compare(b.Step) })
	return checks
}

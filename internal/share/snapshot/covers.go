package snapshot

import (
	"slices"

	"provenance/internal/trace/attribution"
)

// A reader cannot tell a copy that ends before a commit from a session that simply ended earlier.
// So the writer lists the commits for which it left nothing out.

// Coverage is a commit that a tree is published for.
type Coverage struct {
	// Author is the second by which the commit is known after a rebase, and Made is that of its tie to the tree.
	Author, Made int64
}

// cover lists the commits soon after which nothing was left out. It reports whether a reader needs
// a new entry, because the copy ends before that commit.
func (e *Extension) cover() (isNeeded bool) {
	if e.Unread != nil {
		return false
	}

	var end int64
	for _, session := range e.Manifest.Sessions {
		end = max(end, session.Time.Updated)
	}

	for _, commit := range e.Coverage {
		isCutClose := e.firstLeftOut <= commit.Made*1000+attribution.ClockSkew.Milliseconds()
		if !isCutClose && !slices.Contains(e.Manifest.Covers, commit.Author) {
			e.Manifest.Covers = append(e.Manifest.Covers, commit.Author)
			isNeeded = isNeeded || end < commit.Author*1000
		}
	}
	return isNeeded
}

package view

import (
	"cmp"
	"slices"

	"provenance/internal/session/search"
	"provenance/resolver"
	"provenance/sessionstore"
)

// SessionList is a page of sessions.
type SessionList struct {
	Sessions []ListedSession
	// Newer and Older are cursors, or empty at either end.
	Newer, Older string
}

// ListedSession is a session with the number of its direct subagents.
type ListedSession struct {
	sessionstore.Session
	Subagents int
}

// SearchPage is the answer to a search, or without a Text, only its form.
type SearchPage struct {
	Text     string
	Sessions []search.Session
	// More is the limit that would show more sessions, and zero if there are none.
	More     int
	Warnings []string
	// Agents are those that the form offers.
	Agents []string
}

// History is a page of commits, newest first.
type History struct {
	Revision string
	Commits  []resolver.Commit
	// Newer and Older are the numbers of the pages beside it, or zero.
	Newer, Older int
}

// CommitPage is one commit, with its files and the timelines of its sessions.
type CommitPage struct {
	Commit    resolver.Commit
	Files     []ChangedFile
	Timelines []Timeline
}

// ChangedFile is what a commit added to a file, and the steps that wrote it.
type ChangedFile struct {
	Path          string
	Added, Traced int
	Steps         []resolver.Step
}

// ChangedFiles takes a commit that has yet to be redacted.
func ChangedFiles(commit resolver.Commit) (files []ChangedFile) {
	for change := range commit.Attribution().AllFiles() {
		file := ChangedFile{Path: change.Path, Added: change.Added}
		for _, run := range change.AddedBy {
			edit := commit.Attribution().Edits[run.Edit]
			step := resolver.Step{SessionID: edit.SessionID, Name: edit.Name, Seq: edit.Seq, Time: edit.Time}
			if file.Traced += run.Count; !slices.Contains(file.Steps, step) {
				file.Steps = append(file.Steps, step)
			}
		}

		slices.SortStableFunc(file.Steps, func(a, b resolver.Step) int { return cmp.Compare(a.Time, b.Time) })
		files = append(files, file)
	}
	return files
}

// Failure is a request that could not be answered.
type Failure struct{ Message, Hint string }

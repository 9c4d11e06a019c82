package resolver

import (
	"slices"

	"provenance/internal/git"
	"provenance/internal/trace/testchange"
)

// Test is a test that a commit deletes, known by its Name, or one that it skips, known by the Line that does so.
type Test struct {
	File string `json:"file"`
	Name string `json:"name,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Squashed is a commit behind a forge's squash, with the call that made it.
type Squashed struct {
	SHA     string `json:"sha"`
	Subject string `json:"subject"`
	MadeBy  Call   `json:"madeBy"`
}

// describeTests says which tests a commit's diff takes away.
func (c *Commit) describeTests(diff *git.Diff) {
	if diff == nil {
		return
	}

	c.DiffUnread = c.DiffUnread || diff.Err != nil
	deleted, skipped := testchange.Find(diff.Files)
	for _, test := range deleted {
		c.DeletedTests = append(c.DeletedTests, Test{File: test.File, Name: test.Name})
	}
	for _, test := range skipped {
		c.SkippedTests = append(c.SkippedTests, Test{File: test.File, Line: test.Line})
	}
}

// describeSquashed finds the calls of the tree that made the commits behind a squash.
func (l *tracedLink) describeSquashed(commit *tracedCommit) {
	// Without a hash or a subject, the call may have made a commit of another session's.
	isProven := func(c candidate) bool { return c.proof != ByTrailer }

	for _, behind := range slices.Backward(commit.squashed) {
		if maker, found := madeBy(behind, l.outlines, isProven); found {
			l.Squashed = append(l.Squashed, Squashed{behind.SHA, behind.Subject, *maker.call()})
		}
	}
}

package bisect

import (
	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

// Report is the answer of [Run]. All text in it is untrusted, and none is redacted.
type Report struct {
	// Range and RangeFrom are as in [triage.Report].
	Range     string `json:"range"`
	RangeFrom string `json:"rangeFrom"`
	// Runs counts every run of the command, and RunsTo says what they were for.
	Runs   int             `json:"runs"`
	RunsTo map[Purpose]int `json:"runsTo"`
	// Failures is never empty: a command that passes has one, which is not reproduced.
	Failures []Finding `json:"failures"`
	// Commits are those that the failures name as guilty, newest first.
	Commits  []resolver.Commit `json:"commits"`
	Warnings []string          `json:"warnings,omitempty"`
}

// Purpose is what a run is for.
type Purpose string

// The purposes.
const (
	Reproduce Purpose = "reproduce" // see the failures on the last commit
	Search    Purpose = "search"    // find the commit: these are the runs that git bisect makes too
	Confirm   Purpose = "confirm"   // rule out chance
	Narrow    Purpose = "narrow"    // find the part of the commit
)

// Verdict is what the runs show of a failure.
type Verdict string

// The verdicts.
const (
	Commit        Verdict = "commit"         // it fails on a commit, and passes on that commit's parents
	BeforeRange   Verdict = "before-range"   // it already fails where the range starts
	Flaky         Verdict = "flaky"          // it both failed and passed on the same files
	NotReproduced Verdict = "not-reproduced" // it passes on the last commit
	Undecided     Verdict = "undecided"      // the commits that would decide it cannot be tested
)

// Finding is a failure with its verdict.
type Finding struct {
	cilog.Failure
	Verdict Verdict `json:"verdict"`
	// SHA is the guilty commit, if the verdict is Commit.
	SHA string `json:"sha,omitempty"`
	// Candidates are the commits that may be guilty, newest first, if it is Undecided.
	Candidates []string `json:"candidates,omitempty"`
	// Reasons say, in sentences, what the verdict and the changes rest on.
	Reasons []string `json:"reasons"`
	// Changes is the smallest part of the commit whose removal makes the test pass, if one was found.
	Changes []Change `json:"changes"`
}

// Change is some lines of a commit, or a whole file. Its Text has them as a diff does.
// In a merge, its SHA is that of the merged commit that wrote them.
type Change = triage.Attribution

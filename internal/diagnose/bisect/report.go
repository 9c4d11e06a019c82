package bisect

import (
	"provenance/internal/diagnose/forge"
	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

// Report is the answer of [Run]. All text in it is untrusted, and none is redacted.
type Report struct {
	// Range, RangeFrom and Run are as in triage's report.
	Range     string        `json:"range"`
	RangeFrom triage.Source `json:"rangeFrom"`
	Run       forge.Run     `json:"run,omitzero"`
	// Runs counts every run of the command, and RunsTo says what they were for.
	Runs   int             `json:"runs"`
	RunsTo map[Purpose]int `json:"runsTo"`
	// Failures is never empty: a command that passes has one, which is not reproduced.
	Failures []Finding `json:"failures"`
	// Commits are those that the failures name as guilty, newest first.
	Commits  []resolver.Commit `json:"commits"`
	Warnings []string          `json:"warnings,omitempty"`
}

func (r Report) count(verdict Verdict) (failures int) {
	for _, finding := range r.Failures {
		if finding.Verdict == verdict {
			failures++
		}
	}
	return failures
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
	Uncommitted   Verdict = "uncommitted"    // it fails with the checkout's changes, and passes without them
	BeforeRange   Verdict = "before-range"   // it already fails where the range starts
	Flaky         Verdict = "flaky"          // it both failed and passed on the same files
	NotReproduced Verdict = "not-reproduced" // it passes on the last commit
	Undecided     Verdict = "undecided"      // the runs do not show the cause; the reasons say why
)

// Finding is a failure with its verdict.
type Finding struct {
	cilog.Failure
	Verdict Verdict `json:"verdict"`
	// SHA is the guilty commit, if the verdict is Commit. With Flaky, it is the one that made the test so.
	SHA string `json:"sha,omitempty"`
	// Candidates are the commits that may be guilty, if the runs left several.
	Candidates []string `json:"candidates,omitempty"`
	// Reasons say, in sentences, what the verdict and the changes rest on.
	Reasons []string `json:"reasons"`
	// Changes is the smallest part of the commit whose removal makes the test pass, if one was found.
	Changes []Change `json:"changes"`
}

package view

import (
	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
)

// Ranking is an answer to which commit caused some failures.
type Ranking struct {
	// Evidence is empty if there is no ranking.
	Evidence triage.Evidence
	Verdict  string
	Range    string
	Failures []triage.Failure
	Flaky    []cilog.Failure
	// Entries are the commits, the most suspect first.
	Entries []triage.Suspect
}

// Detailed returns the suspects that are told in full, and the rest, which get a line each.
func (r Ranking) Detailed() (detailed, rest []triage.Suspect) {
	const (
		most       = 3
		leastScore = 0.1
	)
	if r.Evidence == triage.None {
		return nil, r.Entries
	}

	count := 0
	for i, suspect := range r.Entries[:min(len(r.Entries), most)] {
		if i == 0 || suspect.Score >= leastScore {
			count = i + 1
		}
	}
	return r.Entries[:count], r.Entries[count:]
}

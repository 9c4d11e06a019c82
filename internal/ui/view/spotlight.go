package view

import (
	"cmp"
	"slices"

	"provenance/internal/diagnose/triage"
	"provenance/resolver"
)

// StepKey names an event.
type StepKey struct {
	SessionID string
	Seq       int64
}

// Flag is what a report says of one step.
type Flag struct {
	Mark Mark
	Text string
}

// Spotlight is the part of the transcripts that a report is about. It is made before redaction, and never shown.
type Spotlight struct {
	// Trees has the most important first.
	Trees []resolver.Tree
	Flags map[StepKey]Flag
	// SessionID is the session whose transcript starts unfolded.
	SessionID string
}

// SpotlightOnCommits points at the calls that made some commits, and at the checks that failed before them.
func SpotlightOnCommits(commits []resolver.Commit) Spotlight {
	spotlight := Spotlight{Flags: map[StepKey]Flag{}}
	for _, commit := range commits {
		spotlight.addTrees(commit.Sessions)
		spotlight.addFlags(commit.SHA, commit.Sessions)
	}
	return spotlight
}

// Spotlight points at the same for the suspects, and at the most suspect edit.
func (r Ranking) Spotlight() Spotlight {
	spotlight := Spotlight{Flags: map[StepKey]Flag{}}
	detailed, _ := r.Detailed()
	for i, suspect := range r.Entries {
		if i < len(detailed) || r.Evidence == triage.None {
			spotlight.addTrees(suspect.Links)
		}
		spotlight.addFlags(suspect.SHA, suspect.Links)
	}

	if len(detailed) > 0 && detailed[0].SessionID != "" {
		spotlight.SessionID = detailed[0].SessionID
		spotlight.Flags[StepKey{detailed[0].SessionID, detailed[0].Seq}] = Flag{MarkSuspect, "suspect"}
	}
	return spotlight
}

func (s *Spotlight) addTrees(links []resolver.Link) {
	for _, link := range links {
		isKnown := slices.ContainsFunc(s.Trees, func(tree resolver.Tree) bool {
			return tree.Root.ID == link.Root.ID
		})

		if !isKnown && link.IsReadable() {
			s.Trees = append(s.Trees, link.Tree)
			s.SessionID = cmp.Or(s.SessionID, link.Stretch.SessionID)
		}
	}
}

func (s *Spotlight) addFlags(sha string, links []resolver.Link) {
	// A step that has a label keeps it.
	flag := func(step resolver.Step, flag Flag) {
		key := StepKey{step.SessionID, step.Seq}
		if s.Flags[key].Text == "" {
			s.Flags[key] = flag
		}
	}

	for _, link := range links {
		for _, check := range link.Checks {
			if check.Failed {
				flag(check.Step, Flag{Mark: MarkFailed})
			}
		}
		for _, squashed := range link.Squashed {
			flag(squashed.MadeBy.Step, Flag{MarkCommit, Short(squashed.SHA)})
		}
		if link.MadeBy != nil {
			flag(link.MadeBy.Step, Flag{MarkCommit, Short(sha)})
		}
	}
}

// Short returns the start of a hash.
func Short(sha string) string { return sha[:min(len(sha), 7)] }

package report

import (
	"slices"

	"provenance/internal/triage"
	"provenance/resolver"
	"provenance/sessionstore"
)

// withheld stands for a transcript's text.
const withheld = "(withheld)"

// Audience reports whether those who get a report may read a tree.
type Audience func(resolver.Tree) bool

// Public is whoever can read the code. They can read only plain snapshots on the code's own remote.
func Public(tree resolver.Tree) bool { return tree.Snapshot && !tree.Private }

// Commits returns report with no text from the trees that the audience may not read.
func (a Audience) Commits(report resolver.Report) resolver.Report {
	commits := make([]resolver.Commit, len(report.Commits))
	for i, commit := range report.Commits {
		commit.Sessions = a.links(commit.Sessions)
		commits[i] = commit
	}
	report.Commits = commits
	return report
}

// Triage is [Audience.Commits] for a ranking.
func (a Audience) Triage(report triage.Report) triage.Report {
	report.Traced = resolver.Report{}
	report.Suspects = slices.Clone(report.Suspects)
	for i, suspect := range report.Suspects {
		report.Suspects[i].Links = a.links(suspect.Links)
		report.Suspects[i].Origin = originAmong(report.Suspects[i].Links, suspect.Origin)
	}
	return report
}

// Blame is [Audience.Commits] for a line.
func (a Audience) Blame(line triage.Attribution) triage.Attribution {
	line.Traced = resolver.Report{}
	line.Links = a.links(line.Links)
	line.Origin = originAmong(line.Links, line.Origin)
	return line
}

// originAmong takes the text out if any of a commit's sessions is withheld, since an origin may draw on them all.
func originAmong(links []resolver.Link, origin triage.Origin) triage.Origin {
	if !slices.ContainsFunc(links, IsWithheld) {
		return origin
	}
	check := origin.Check
	bare := triage.Origin{Check: triage.Check{Outcome: check.Outcome, SessionID: check.SessionID, Seq: check.Seq, Summary: map[triage.Outcome]string{
		triage.SawFailure: "committed after seeing the same failure",
		triage.Failed:     "the last check before the commit failed",
		triage.Passed:     "the last check before the commit passed",
		triage.Unknown:    "the last check before the commit has no known outcome",
		triage.NeverRan:   "ran no test or build between the change and the commit",
	}[check.Outcome]}}
	if origin.SessionID != "" {
		bare.SessionID, bare.Seq, bare.Session = origin.SessionID, origin.Seq, bareSession(origin.Session)
	}
	return bare
}

func (a Audience) links(all []resolver.Link) []resolver.Link {
	links := make([]resolver.Link, len(all))
	for i, link := range all {
		if links[i] = link; link.Status == resolver.Resolved && !a(link.Tree) {
			links[i] = bareLink(link)
		}
	}
	return links
}

// bareLink keeps ids, steps and outcomes. It names what stays, so that a new field is left out.
func bareLink(link resolver.Link) resolver.Link {
	bare := resolver.Link{
		ID: link.ID, Agent: link.Agent, Basis: link.Basis, Status: link.Status, Stretch: link.Stretch, Lines: link.Lines,
		Tree: resolver.Tree{Root: bareSession(link.Root), Snapshot: link.Snapshot, Private: link.Private},
	}
	if call := link.MadeBy; call != nil {
		bare.MadeBy = &resolver.Call{Step: bareStep(call.Step), Command: withheld, Proof: call.Proof}
	}
	for _, check := range link.Checks {
		bare.Checks = append(bare.Checks, resolver.Check{Step: bareStep(check.Step), Command: withheld, Outcome: check.Outcome, Failed: check.Failed, Unfinished: check.Unfinished})
	}
	return bare
}

func bareSession(s sessionstore.Session) sessionstore.Session {
	return sessionstore.Session{ID: s.ID, ParentID: s.ParentID, RootID: s.RootID, Agent: s.Agent, Time: s.Time, Title: withheld}
}

func bareStep(step resolver.Step) resolver.Step {
	return resolver.Step{SessionID: step.SessionID, Seq: step.Seq, Time: step.Time}
}

// IsWithheld reports whether an [Audience] has taken the text out of link.
func IsWithheld(link resolver.Link) bool {
	return link.Status == resolver.Resolved && link.Store == nil
}

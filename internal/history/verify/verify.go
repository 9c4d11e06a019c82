// Package verify finds the commits that an agent evidently made, but that cannot be traced.
package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"provenance/internal/git"
	"provenance/resolver"
	"provenance/trailer"
)

// Status is how a commit stands.
type Status string

// The statuses of a commit. The first two pass.
const (
	Traced       Status = "traced"        // the transcript of a session of it can be had
	NoSign       Status = "no-sign"       // it is not traced, and nothing says that an agent made it
	Untraced     Status = "untraced"      // it has a sign of an agent, and is not traced
	SearchFailed Status = "search-failed" // a place that may have a session of it could not be searched
)

// Passes reports whether a commit with this status lets the check pass.
func (s Status) Passes() bool { return s == Traced || s == NoSign }

// Report is the answer for a range. Its text is untrusted, and has nothing of a transcript.
type Report struct {
	OK      bool     `json:"ok"`
	Range   string   `json:"range"`
	Commits []Commit `json:"commits"`
}

// Commit is the answer for one commit.
type Commit struct {
	SHA     string `json:"sha"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	Status  Status `json:"status"`
	// Signs are the parts of the commit that show an agent.
	Signs []string `json:"signs,omitempty"`
	// Absence says why a commit does not pass, and what would help.
	resolver.Absence
}

// Count returns how many commits have a status.
func (r Report) Count(status Status) (count int) {
	for _, commit := range r.Commits {
		if commit.Status == status {
			count++
		}
	}
	return count
}

// Verifier judges the commits of one repository.
type Verifier struct {
	Resolver *resolver.Resolver
	// History must have all the commits that are asked about.
	History *git.History
	// Signs are how the agents show in a commit.
	Signs []trailer.Signs
}

// Run judges the commits of a revision. The report's Range is left to the caller.
func (v Verifier) Run(ctx context.Context, revision string) (Report, error) {
	resolved, err := v.Resolver.Resolve(ctx, revision)
	if err != nil {
		return Report{}, err
	}

	var ids []string
	for _, commit := range resolved.Commits {
		ids = append(ids, commit.SHA)
	}
	stored, err := v.History.CommitsByName(ctx, ids)
	if err != nil {
		return Report{}, err
	}

	report := Report{OK: true, Commits: []Commit{}}
	for _, commit := range resolved.Commits {
		if _, isStored := stored[commit.SHA]; !isStored {
			return Report{}, fmt.Errorf("%w: commit %.7s could not be read", git.ErrIncomplete, commit.SHA)
		}

		raw := stored[commit.SHA]
		judged := v.judge(commit, trailer.FindSigns(v.Signs, raw.Author, raw.AuthorEmail, raw.Message))
		report.Commits = append(report.Commits, judged)
		report.OK = report.OK && judged.Status.Passes()
	}
	return report, nil
}

func (v Verifier) judge(commit resolver.Commit, signs []trailer.Sign) Commit {
	judged := Commit{SHA: commit.SHA, Subject: commit.Subject, Author: commit.Author}
	for _, link := range commit.Sessions {
		judged.Signs = append(judged.Signs, link.Agent+" session "+link.ID)
	}
	for _, sign := range signs {
		judged.Signs = append(judged.Signs, sign.Text)
	}

	isResolved := func(link resolver.Link) bool { return link.Status == resolver.Resolved }
	switch {
	case commit.SearchFailed:
		judged.Status = SearchFailed
		judged.Reason = commit.Reason
		judged.Hint = cmp.Or(commit.Hint, "run this again when that can be searched")
	case slices.ContainsFunc(commit.Sessions, isResolved):
		judged.Status = Traced
	case len(commit.Sessions) > 0:
		judged.Status = Untraced
		judged.Absence = v.whyMissing(commit)
	case len(signs) > 0:
		judged.Status = Untraced
		judged.Absence = v.whyUnnamed(commit, signs)
	default:
		judged.Status = NoSign
	}
	return judged
}

// whyMissing is for a commit that names sessions, none of which can be had.
func (v Verifier) whyMissing(commit resolver.Commit) resolver.Absence {
	isUnlisted := func(link resolver.Link) bool { return link.Unlisted }
	at := slices.IndexFunc(commit.Sessions, isUnlisted)
	if at < 0 {
		// The fix is not the author's: a key, credentials or a newer release.
		return commit.Sessions[0].Absence
	}

	return resolver.Absence{Reason: commit.Sessions[at].Reason, Hint: publishHint(commit)}
}

// whyUnnamed is for a commit that shows an agent, but names no session.
func (v Verifier) whyUnnamed(commit resolver.Commit, signs []trailer.Sign) resolver.Absence {
	readable := v.Resolver.Store.Agents()

	isReadable := func(s trailer.Sign) bool { return slices.Contains(readable, s.Agent) }
	if !slices.ContainsFunc(signs, isReadable) {
		return resolver.Absence{
			Reason: "provenance does not read the sessions of " + signs[0].Agent,
			Hint:   "no command makes it traceable; whoever merges it has to override this check",
		}
	}
	return resolver.Absence{Reason: commit.Reason, Hint: publishHint(commit)}
}

func publishHint(commit resolver.Commit) string {
	const hint = "its author should run 'provenance setup --share && provenance share push %.12s' where the agent ran"
	return fmt.Sprintf(hint, commit.SHA)
}

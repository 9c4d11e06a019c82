package view

import (
	"cmp"
	"slices"
	"strings"

	"provenance/resolver"
)

// Review is a range of commits as a reviewer wants it: the risks, the commits, and each session once.
type Review struct {
	// Risks has the gravest kind first.
	Risks []Risk
	// Commits are newest first, and Sessions in the order of their newest commits.
	Commits  []ReviewedCommit
	Sessions []ReviewedSession
	// Traced counts the commits that have a session, and Risky those that have a risk.
	Traced, Risky int
}

// ReviewedCommit is a commit with what its checks come to.
type ReviewedCommit struct {
	resolver.Commit
	Standing resolver.Standing
	// Risks are this commit's, the gravest first.
	Risks []Risk
}

// ReviewedSession is a tree with its part in the range.
type ReviewedSession struct {
	// Link is that of its newest commit.
	Link resolver.Link
	// Commits are hashes, oldest first. Lines counts their added lines that the tree wrote.
	Commits []string
	Lines   int
	// Requests are oldest first.
	Requests []ReviewedRequest
}

// ReviewedRequest is a prompt with the commits that it led to. Its Lines are those of them all.
type ReviewedRequest struct {
	resolver.Request
	Commits []string
}

// IsReview reports whether the answer for a revision is shown as a review, and not as one commit.
func IsReview(revision string, answer resolver.Report) bool {
	return len(answer.Commits) != 1 || strings.Contains(revision, "..")
}

// ReviewOf returns the review of commits, which are newest first.
func ReviewOf(commits []resolver.Commit) Review {
	var review Review
	for _, commit := range commits {
		standing := resolver.VerdictOn(commit.Sessions...).Standing
		reviewed := ReviewedCommit{Commit: commit, Standing: standing, Risks: risksOf(commit)}

		review.Commits = append(review.Commits, reviewed)
		review.Risks = append(review.Risks, reviewed.Risks...)
		if len(commit.Sessions) > 0 {
			review.Traced++
		}
		if len(reviewed.Risks) > 0 {
			review.Risky++
		}

		for _, link := range commit.Sessions {
			review.session(link).add(commit.SHA, link)
		}
	}

	slices.SortStableFunc(review.Risks, func(a, b Risk) int { return cmp.Compare(a.Kind, b.Kind) })
	return review
}

// RootID names the tree of a link, or for a missing transcript, the session that the commit names.
func RootID(link resolver.Link) string { return cmp.Or(link.Root.ID, link.ID) }

// session returns the review's entry for a link's tree, which it adds if there is none.
func (r *Review) session(link resolver.Link) *ReviewedSession {
	for i, known := range r.Sessions {
		if RootID(known.Link) == RootID(link) {
			return &r.Sessions[i]
		}
	}
	r.Sessions = append(r.Sessions, ReviewedSession{Link: link})
	return &r.Sessions[len(r.Sessions)-1]
}

// add takes a commit that is older than those before it.
func (s *ReviewedSession) add(sha string, link resolver.Link) {
	// A commit may name a root and also one of its subagents.
	if slices.Contains(s.Commits, sha) {
		return
	}
	s.Commits = slices.Insert(s.Commits, 0, sha)
	s.Lines += link.Lines

	bySeq := func(known ReviewedRequest, seq int64) int { return cmp.Compare(known.Seq, seq) }
	for _, request := range link.Requests {
		i, isKnown := slices.BinarySearchFunc(s.Requests, request.Seq, bySeq)
		if isKnown {
			s.Requests[i].Lines += request.Lines
		} else {
			s.Requests = slices.Insert(s.Requests, i, ReviewedRequest{Request: request})
		}
		s.Requests[i].Commits = slices.Insert(s.Requests[i].Commits, 0, sha)
	}
}

// MainRequests returns at most limit requests, oldest first, and counts the others.
func (s ReviewedSession) MainRequests(limit int) (requests []ReviewedRequest, others int) {
	return mostChanging(s.Requests, limit, func(r ReviewedRequest) resolver.Request { return r.Request })
}

// Subagents returns the names of the subagents whose calls made a commit, or the commits behind a squash.
func Subagents(link resolver.Link) []string {
	var calls []resolver.Call
	if link.MadeBy != nil {
		calls = append(calls, *link.MadeBy)
	}
	for _, squashed := range link.Squashed {
		calls = append(calls, squashed.MadeBy)
	}

	var names []string
	for _, call := range calls {
		name := cmp.Or(call.Name, call.SessionID)
		if call.SessionID != link.Root.ID && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

package share

import (
	"context"
	"slices"
	"time"
)

// A reader cannot tell a copy that ends before a commit from a session that simply ended earlier.
// So the writer lists the commits for which it left nothing out.

// clockSkew is how far the clocks of git and of an agent may disagree.
const clockSkew = 3 * time.Minute

// coverage is a commit that a tree is published for.
type coverage struct {
	// author is the second by which the commit is known after a rebase, and made is that of its tie to the tree.
	author, made int64
}

func (p *publication) coverageOf(ctx context.Context, tree Candidate) (all []coverage, err error) {
	commits, err := p.sharer.repo.CommitsByName(ctx, tree.commits())
	for _, m := range tree.mentions {
		if commit, isHere := commits[m.commit]; isHere {
			all = append(all, coverage{commit.AuthorTime.Unix(), m.second})
		}
	}
	return all, err
}

// cover lists the commits soon after which nothing was left out. It reports whether a reader needs
// a new entry, because the copy ends before that commit.
func (e *extension) cover() (isNeeded bool) {
	if e.unread != nil {
		return false
	}

	var end int64
	for _, session := range e.manifest.Sessions {
		end = max(end, session.Time.Updated)
	}

	for _, commit := range e.coverage {
		isCutClose := e.firstLeftOut <= commit.made*1000+clockSkew.Milliseconds()
		if !isCutClose && !slices.Contains(e.manifest.Covers, commit.author) {
			e.manifest.Covers = append(e.manifest.Covers, commit.author)
			isNeeded = isNeeded || end < commit.author*1000
		}
	}
	return isNeeded
}

// Covers reports whether a tree was published for the commit that has an author's time, and lacks nothing that led to it.
func (s *snapshots) Covers(rootID string, authorSecond int64) bool {
	return slices.Contains(s.sessions[rootID].covers, authorSecond)
}

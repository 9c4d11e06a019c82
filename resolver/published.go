package resolver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"provenance/internal/base/hint"
	"provenance/internal/git"
)

// LinkFetcher is a [Fetcher] whose remote also says which sessions wrote the commits that do not name them.
type LinkFetcher interface {
	// Leads returns at least those that are published for commits whose authors' times lie from one time to another.
	Leads(ctx context.Context, from, to time.Time) ([]Lead, error)
}

// Lead says that a session wrote lines of a commit. The link is made only if its transcript bears that out.
type Lead struct {
	Commit CommitKey
	RootID string
}

// CommitKey stands for a commit in what is published about it. It is made of what a rebase keeps.
type CommitKey struct {
	// Second is the author's time, and Author a short hash of the author's address.
	Second int64
	Author string
}

// KeyOf returns the key of a commit.
func KeyOf(authorEmail string, authorTime time.Time) CommitKey {
	hash := sha256.Sum256([]byte(strings.ToLower(authorEmail)))
	return CommitKey{Second: authorTime.Unix(), Author: hex.EncodeToString(hash[:4])}
}

// searchRemote fetches the sessions that are published for the commits, and returns the commits that have any.
func (t *tracing) searchRemote(ctx context.Context, commits []*tracedCommit) ([]*tracedCommit, error) {
	fetcher, hasLinks := t.Fetcher.(LinkFetcher)
	if !hasLinks || t.NoFetch {
		return nil, nil
	}
	if commits = only(commits, t.mayBePublished); len(commits) == 0 {
		return nil, nil
	}

	from, to := timeAround(commits)
	published, err := fetcher.Leads(ctx, from, to)
	slices.SortFunc(published, func(a, b Lead) int { return cmp.Compare(b.Commit.Second, a.Commit.Second) })
	byKey := map[CommitKey][]string{}
	for _, lead := range published {
		byKey[lead.Commit] = append(byKey[lead.Commit], lead.RootID)
	}

	leads := map[string]*Link{}
	for _, commit := range commits {
		if len(commit.links) == 0 {
			commit.fail(err, "the remote could not be searched")
		}

		var ids []string
		for _, original := range append([]git.Commit{commit.Commit}, commit.squashed...) {
			ids = append(ids, byKey[KeyOf(original.AuthorEmail, original.AuthorTime)]...)
		}
		if len(ids) == 0 && commit.mayBeUnnumberedSquash() {
			ids = commit.recentOfAuthor(published)
			commit.leadsAreGuesses = true
		}

		for _, id := range distinct(ids) {
			if commit.linkTo(id) == nil {
				commit.published = append(commit.published, id)
				leads[id] = &Link{ID: id, Basis: Edits}
			}
		}
	}

	commits = only(commits, func(commit *tracedCommit) bool { return len(commit.published) > 0 })
	return commits, t.fetchLeads(ctx, commits, leads)
}

// mayBeUnnumberedSquash is true of a commit that someone else made afresh in its author's name,
// as a forge does, and whose pull request is not known.
func (c *tracedCommit) mayBeUnnumberedSquash() bool {
	isMadeAfresh := c.AuthorTime.Equal(c.CommitTime) && !strings.EqualFold(c.AuthorEmail, c.CommitterEmail)
	return isMadeAfresh && len(c.squashed) == 0 && len(c.links) == 0
}

// recentOfAuthor returns the last few sessions that wrote commits of the same author. leads are newest first.
func (c *tracedCommit) recentOfAuthor(leads []Lead) (ids []string) {
	const most = 10

	key := KeyOf(c.AuthorEmail, c.AuthorTime)
	for _, lead := range leads {
		isShortlyBefore := lead.Commit.Second <= key.Second && lead.Commit.Second >= c.period().Earliest()/1000
		mayHaveWritten := lead.Commit.Author == key.Author && isShortlyBefore
		if mayHaveWritten && len(ids) < most && !slices.Contains(ids, lead.RootID) {
			ids = append(ids, lead.RootID)
		}
	}
	return ids
}

// mayBePublished spares the network a commit that the user wrote here, where its sessions would be.
func (t *tracing) mayBePublished(commit *tracedCommit) bool {
	isLinkedHere := slices.ContainsFunc(commit.resolvedLinks(), func(link *tracedLink) bool { return !link.Snapshot })
	if commit.uncommitted != nil || isLinkedHere || len(commit.Parents) > 1 {
		return false
	}
	return commit.sessionsBefore == 0 || !t.isByUser(commit.Commit)
}

// fetchLeads makes the trees of the leads candidates of their commits.
func (t *tracing) fetchLeads(ctx context.Context, commits []*tracedCommit, leads map[string]*Link) error {
	if err := t.locate(ctx, slices.Collect(maps.Values(leads))); err != nil {
		return err
	}

	for _, commit := range commits {
		commit.candidates = nil
		for _, id := range commit.published {
			if lead := leads[id]; lead.Status == Resolved {
				outlines, err := t.outlinesOf(ctx, lead.Tree)
				if err != nil {
					return err
				}
				commit.candidates = append(commit.candidates, outlines...)
			}
		}
	}

	// A lead that cannot be checked is no link, but nor is the commit known to have none.
	for _, commit := range commits {
		for _, id := range commit.published {
			if lead := leads[id]; lead.Status == Missing && !lead.Unlisted && !commit.leadsAreGuesses {
				err := hint.Wrap(errors.New(lead.Reason), "%s", lead.Hint)
				commit.fail(err, "session %s is said to have written it", id)
			}
		}
	}
	return ctx.Err()
}

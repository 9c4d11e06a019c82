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
	// PublishedLinks returns at least those that are published for commits whose authors' times lie from one time to another.
	PublishedLinks(ctx context.Context, from, to time.Time) ([]PublishedLink, error)
}

// PublishedLink says that a session wrote lines of a commit. It becomes a [Link] only if the transcript bears that out.
type PublishedLink struct {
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
	published, err := fetcher.PublishedLinks(ctx, from, to)
	slices.SortFunc(published, func(a, b PublishedLink) int { return cmp.Compare(b.Commit.Second, a.Commit.Second) })
	byKey := map[CommitKey][]string{}
	for _, link := range published {
		byKey[link.Commit] = append(byKey[link.Commit], link.RootID)
	}

	links := map[string]*Link{}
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
			commit.publishedIsGuess = true
		}

		for _, id := range distinct(ids) {
			if commit.linkTo(id) == nil {
				commit.published = append(commit.published, id)
				links[id] = &Link{ID: id, Basis: Edits}
			}
		}
	}

	commits = only(commits, func(commit *tracedCommit) bool { return len(commit.published) > 0 })
	return commits, t.fetchPublished(ctx, commits, links)
}

// mayBeUnnumberedSquash is true of a commit that someone else made afresh in its author's name,
// as a forge does, and whose pull request is not known.
func (c *tracedCommit) mayBeUnnumberedSquash() bool {
	isMadeAfresh := c.AuthorTime.Equal(c.CommitTime) && !strings.EqualFold(c.AuthorEmail, c.CommitterEmail)
	return isMadeAfresh && len(c.squashed) == 0 && len(c.links) == 0
}

// recentOfAuthor returns the last few sessions that wrote commits of the same author. links are newest first.
func (c *tracedCommit) recentOfAuthor(links []PublishedLink) (ids []string) {
	const most = 10

	key := KeyOf(c.AuthorEmail, c.AuthorTime)
	for _, link := range links {
		isShortlyBefore := link.Commit.Second <= key.Second && link.Commit.Second >= c.period().Earliest()/1000
		mayHaveWritten := link.Commit.Author == key.Author && isShortlyBefore
		if mayHaveWritten && len(ids) < most && !slices.Contains(ids, link.RootID) {
			ids = append(ids, link.RootID)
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

// fetchPublished makes the trees of the published links candidates of their commits.
func (t *tracing) fetchPublished(ctx context.Context, commits []*tracedCommit, links map[string]*Link) error {
	if err := t.locate(ctx, slices.Collect(maps.Values(links))); err != nil {
		return err
	}

	for _, commit := range commits {
		commit.candidates = nil
		for _, id := range commit.published {
			if link := links[id]; link.Status == Resolved {
				outlines, err := t.outlinesOf(ctx, link.Tree)
				if err != nil {
					return err
				}
				commit.candidates = append(commit.candidates, outlines...)
			}
		}
	}

	// A published link that cannot be checked does not count, but nor is the commit known to have no session.
	for _, commit := range commits {
		for _, id := range commit.published {
			if link := links[id]; link.Status == Missing && !link.Unlisted && !commit.publishedIsGuess {
				err := hint.Wrap(errors.New(link.Reason), "%s", link.Hint)
				commit.fail(err, "session %s is said to have written it", id)
			}
		}
	}
	return ctx.Err()
}

package resolver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"provenance/internal/git"
	"provenance/internal/hint"
)

// LinkFetcher is a [Fetcher] whose remote also says which sessions wrote the commits that name none.
// That is only a lead: the link is made if the session's transcript bears it out.
type LinkFetcher interface {
	// Linked returns the ids of the root sessions that are published for each [LinkKey].
	Linked(ctx context.Context, keys []string) (map[string][]string, error)
}

// LinkKey stands for a commit in what is published about it. It is made of what a rebase keeps.
func LinkKey(authorEmail string, authorTime time.Time) string {
	return fmt.Sprintf("%d-%.4x", authorTime.Unix(), sha256.Sum256([]byte(strings.ToLower(authorEmail))))
}

func (c *tracedCommit) linkKeys() []string {
	var keys []string
	for _, commit := range append([]git.Commit{c.Commit}, c.squashed...) {
		keys = append(keys, LinkKey(commit.AuthorEmail, commit.AuthorTime))
	}
	return keys
}

// searchRemote fetches the sessions that are published for the commits, and returns the commits that have any.
func (t *tracing) searchRemote(ctx context.Context, commits []*tracedCommit) ([]*tracedCommit, pool, error) {
	fetcher, hasLinks := t.Fetcher.(LinkFetcher)
	commits = slices.DeleteFunc(slices.Clone(commits), func(commit *tracedCommit) bool { return !t.mayBePublished(commit) })
	if !hasLinks || t.NoFetch || len(commits) == 0 {
		return nil, pool{}, nil
	}

	var keys []string
	for _, commit := range commits {
		keys = append(keys, commit.linkKeys()...)
	}
	published, err := fetcher.Linked(ctx, keys)

	leads := map[string]*Link{}
	for _, commit := range commits {
		if len(commit.links) == 0 {
			commit.fail(err, "the remote could not be searched")
		}
		for _, key := range commit.linkKeys() {
			for _, id := range published[key] {
				if commit.linkTo(id) == nil && !slices.Contains(commit.published, id) {
					commit.published = append(commit.published, id)
					leads[id] = &Link{ID: id, Basis: Edits}
				}
			}
		}
	}

	commits = slices.DeleteFunc(commits, func(commit *tracedCommit) bool { return len(commit.published) == 0 })
	fetched, err := t.fetchLeads(ctx, commits, leads)
	return commits, fetched, err
}

// mayBePublished spares the network a commit that the user wrote here, where its sessions would be.
func (t *tracing) mayBePublished(commit *tracedCommit) bool {
	isLinkedHere := slices.ContainsFunc(commit.resolvedLinks(), func(link *tracedLink) bool { return !link.Snapshot })
	if !commit.isSearched || isLinkedHere || len(commit.Parents) > 1 {
		return false
	}
	return commit.sessionsBefore == 0 || !t.isByUser(commit.Commit)
}

func (t *tracing) fetchLeads(ctx context.Context, commits []*tracedCommit, leads map[string]*Link) (pool, error) {
	fetched := pool{isFetched: true, trees: map[string]Tree{}}
	if err := t.locate(ctx, slices.Collect(maps.Values(leads))); err != nil {
		return fetched, err
	}

	for _, id := range slices.Sorted(maps.Keys(leads)) {
		lead := leads[id]
		if lead.Status != Resolved {
			continue
		}

		tree, err := t.reader.Tree(ctx, lead.Store, lead.Root.ID)
		if err != nil {
			return fetched, err
		}
		fetched.sessions = append(fetched.sessions, tree...)
		fetched.trees[lead.Root.ID] = lead.Tree
	}

	// A lead that cannot be checked is no link, but nor is the commit known to have none.
	for _, commit := range commits {
		for _, id := range commit.published {
			if lead := leads[id]; lead.Status == Missing && !lead.Unlisted {
				commit.fail(hint.Wrap(errors.New(lead.Reason), "%s", lead.Hint), "session %s is said to have written it", id)
			}
		}
	}
	return fetched, ctx.Err()
}

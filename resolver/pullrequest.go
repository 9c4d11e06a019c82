package resolver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/git"
)

// mergedBy returns the commits that a merge brings in, if it names no session itself.
func (t *tracing) mergedBy(ctx context.Context, merge *tracedCommit) []*tracedCommit {
	if len(merge.links) > 0 || len(merge.Parents) < 2 {
		return nil
	}

	merged, err := t.history.Between(ctx, merge.Parents[:1], merge.Parents[1:])
	merge.fail(err, "the commits that it merges could not be searched")
	return t.withMentions(merged)
}

var (
	// GitHub and Gitea end a squash's subject with "(#123)". Some GitLab templates end it with "!123".
	numberInSubject = lazy.Regexp(`(?:\((#)|(!))(\d{1,9})\)?$`)
	// GitLab's own squash has the title alone, and the merge above it has this line.
	numberInBody = lazy.Regexp(`(?m)^See merge request \S*(!)()(\d{1,9})\s*$`)
)

// pullRequestOf returns the name under refs/ of the head of the request that a message refers to, or "".
func pullRequestOf(commit git.Commit) string {
	match := numberInSubject().FindStringSubmatch(commit.Subject)
	if match == nil {
		match = numberInBody().FindStringSubmatch(commit.Message)
	}
	switch {
	case match == nil:
		return ""
	case match[1] == "#":
		return "pull/" + match[3] + "/head"
	default:
		return "merge-requests/" + match[3] + "/head"
	}
}

// pullRequestsOf returns the requests that commits without a session may be squashes of, by commit.
func pullRequestsOf(commits []*tracedCommit) map[string]string {
	above := map[string]string{}
	requests := map[string]string{}
	for _, commit := range commits {
		if len(commit.Parents) == 2 {
			above[commit.Parents[1]] = pullRequestOf(commit.Commit)
		}
	}
	for _, commit := range commits {
		if len(commit.links) > 0 || len(commit.Parents) != 1 {
			continue
		}
		if request := cmp.Or(pullRequestOf(commit.Commit), above[commit.SHA]); request != "" {
			requests[commit.SHA] = request
		}
	}
	return requests
}

// linkSquashes links what a forge made of a pull request to the sessions that the request's commits name.
func (t *tracing) linkSquashes(ctx context.Context, commits []*tracedCommit) {
	if t.NoFetch {
		return
	}
	requests := pullRequestsOf(commits)
	if len(requests) == 0 {
		return
	}

	heads, err := t.fetchHeads(ctx, requests)
	if errors.Is(err, git.ErrNoRemote) {
		return
	}

	var proposed map[string]git.Commit
	if err == nil {
		proposed, err = t.proposedCommits(ctx, commits, requests, heads)
	}

	for _, commit := range commits {
		request, mayBeSquash := requests[commit.SHA]
		if !mayBeSquash {
			continue
		}

		failure := err
		if head := heads[request]; err == nil && head != "" && head != commit.SHA {
			commit.squashed = reachedFrom(head, proposed)
			failure = t.linkSquash(ctx, commit, head)
		}
		commit.fail(failure, "%s could not be searched", strings.TrimSuffix(request, "/head"))
	}
}

// proposedCommits returns, by id, the commits that only the requests have. One walk serves them all.
func (t *tracing) proposedCommits(
	ctx context.Context, commits []*tracedCommit, requests, heads map[string]string,
) (map[string]git.Commit, error) {
	var bases, tips []string
	for _, commit := range commits {
		if head := heads[requests[commit.SHA]]; head != "" && head != commit.SHA {
			bases = append(bases, commit.Parents...)
			tips = append(tips, head)
		}
	}
	if len(tips) == 0 {
		return nil, nil
	}

	between, err := t.history.Between(ctx, bases, tips)
	proposed := map[string]git.Commit{}
	for _, commit := range between {
		proposed[commit.SHA] = commit
	}
	return proposed, err
}

// reachedFrom returns those of commits that are in the history of head, children before their parents.
func reachedFrom(head string, commits map[string]git.Commit) (reached []git.Commit) {
	isSeen := map[string]bool{}
	for queue := []string{head}; len(queue) > 0; queue = queue[1:] {
		if commit, isAmong := commits[queue[0]]; isAmong && !isSeen[commit.SHA] {
			isSeen[commit.SHA] = true
			reached = append(reached, commit)
			queue = append(queue, commit.Parents...)
		}
	}
	return reached
}

func (t *tracing) fetchHeads(ctx context.Context, requests map[string]string) (map[string]string, error) {
	const fetched = "refs/requests/"

	var refspecs []string
	for _, request := range requests {
		// git tries each pattern on each ref, and a command line holds only so many.
		if kind, _, _ := strings.Cut(request, "/"); len(requests) > 200 {
			refspecs = append(refspecs, "+refs/"+kind+"/*/head:"+fetched+kind+"/*/head")
			continue
		}

		// A pattern, unlike a name, may match nothing: the number may be an issue's.
		refspecs = append(refspecs, "+refs/"+request+"*:"+fetched+request+"*")
	}
	if err := t.history.FetchRefs(ctx, slices.Compact(slices.Sorted(slices.Values(refspecs)))...); err != nil {
		return nil, err
	}
	return t.history.Refs(ctx, fetched)
}

// linkSquash gives a commit a request's sessions, oldest first, if it has exactly its changes.
// A number alone proves nothing.
func (t *tracing) linkSquash(ctx context.Context, squash *tracedCommit, head string) error {
	var links []*tracedLink
	for _, commit := range slices.Backward(t.withMentions(squash.squashed)) {
		for _, link := range commit.links {
			link.Basis = PullRequest
			if !slices.ContainsFunc(links, func(known *tracedLink) bool { return known.ID == link.ID }) {
				links = append(links, link)
			}
		}
	}
	if len(links) == 0 {
		return nil
	}

	matches, err := t.history.IsSquashOf(ctx, squash.Commit, head)
	if matches {
		squash.links = links
	} else {
		squash.squashed = nil
	}
	return err
}

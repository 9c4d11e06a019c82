package resolver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"provenance/internal/git"
)

// expand finds the sessions behind what a forge made of a pull request. After a merge that names
// none it adds the commits that it brings in, and it links a squash to the sessions of the request.
func (r *Resolver) expand(ctx context.Context, history *git.History, commits []linkedCommit, isRange bool) ([]linkedCommit, error) {
	if !isRange && len(commits[0].links) == 0 && len(commits[0].Parents) > 1 {
		parents := commits[0].Parents
		merged, err := history.Between(ctx, parents[:1], parents[1:])
		r.warn(ctx, err, "the commits that %.7s merges are left out", commits[0].SHA)
		commits = append(commits, r.withMentions(merged)...)
	}
	if requests := requestsOf(commits); len(requests) > 0 && !r.NoFetch {
		if err := r.linkSquashes(ctx, history, commits, requests); !errors.Is(err, git.ErrNoRemote) {
			r.warn(ctx, err, "pull requests were not searched for sessions")
		}
	}
	return commits, ctx.Err()
}

func (r *Resolver) warn(ctx context.Context, cause error, format string, args ...any) {
	if cause != nil && ctx.Err() == nil && r.Warn != nil {
		r.Warn(fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), cause))
	}
}

var (
	// GitHub and Gitea end a squash's subject with "(#123)". Some GitLab templates end it with "!123".
	numberInSubject = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\((#)|(!))(\d{1,9})\)?$`) })
	// GitLab's own squash has the title alone, and the merge above it has this line.
	numberInBody = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^See merge request \S*(!)()(\d{1,9})\s*$`) })
)

// requestOf returns the name under refs/ of the head of the request that a message refers to, or "".
func requestOf(commit git.Commit) string {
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

// requestsOf returns the requests that commits without a session may be squashes of, by commit.
func requestsOf(commits []linkedCommit) map[string]string {
	above, requests := map[string]string{}, map[string]string{}
	for _, commit := range commits {
		if len(commit.Parents) == 2 {
			above[commit.Parents[1]] = requestOf(commit.Commit)
		}
	}
	for _, commit := range commits {
		if len(commit.links) > 0 || len(commit.Parents) != 1 {
			continue
		}
		if request := cmp.Or(requestOf(commit.Commit), above[commit.SHA]); request != "" {
			requests[commit.SHA] = request
		}
	}
	return requests
}

func (r *Resolver) linkSquashes(ctx context.Context, history *git.History, commits []linkedCommit, requests map[string]string) error {
	const fetched = "refs/requests/"
	var refspecs []string
	for _, request := range requests {
		// A pattern, unlike a name, may match nothing: the number may be an issue's.
		refspecs = append(refspecs, "+refs/"+request+"*:"+fetched+request+"*")
	}
	if err := history.FetchRefs(ctx, slices.Compact(slices.Sorted(slices.Values(refspecs)))...); err != nil {
		return err
	}
	heads, err := history.Refs(ctx, fetched)
	for i, commit := range commits {
		if head := heads[requests[commit.SHA]]; head != "" && head != commit.SHA {
			links, err := r.linksBehind(ctx, history, commit.Commit, head)
			r.warn(ctx, err, "%s was not searched for sessions", strings.TrimSuffix(requests[commit.SHA], "/head"))
			commits[i].links = append(commits[i].links, links...)
		}
	}
	return err
}

// linksBehind returns a request's sessions, oldest first, if squash has exactly its changes. A number alone proves nothing.
func (r *Resolver) linksBehind(ctx context.Context, history *git.History, squash git.Commit, head string) ([]Link, error) {
	squashed, err := history.Between(ctx, squash.Parents, []string{head})
	var links []Link
	for _, commit := range slices.Backward(r.withMentions(squashed)) {
		for _, link := range commit.links {
			if link.Basis = PullRequest; !slices.ContainsFunc(links, func(known Link) bool { return known.ID == link.ID }) {
				links = append(links, link)
			}
		}
	}
	if len(links) == 0 {
		return nil, err
	}
	if matches, err := history.IsSquashOf(ctx, squash, head); !matches {
		return nil, err
	}
	return links, nil
}

package share

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"provenance/internal/git"
	"provenance/resolver"
)

// A commit that does not name its session cannot lead a reader to the snapshot. A link does: it is a
// ref, links/KEY/ROOT beside the snapshots, and its name is all that it says.

const linksFolder = "links/"

// link ties the commits that have a key to a root session.
type link struct {
	key  resolver.CommitKey
	root string
}

func (l link) name() string { return linksFolder + formatKey(l.key) + "/" + l.root }

// parseLink accepts only what [link.name] writes.
func parseLink(name string) (link, bool) {
	name, isInFolder := strings.CutPrefix(name, linksFolder)
	keyText, root, _ := strings.Cut(name, "/")
	key, isKey := parseKey(keyText)
	return link{key, root}, isInFolder && isKey && isID(root)
}

func formatKey(key resolver.CommitKey) string { return fmt.Sprintf("%d-%s", key.Second, key.Author) }

// parseKey accepts only what formatKey writes.
func parseKey(text string) (key resolver.CommitKey, ok bool) {
	digits, author, _ := strings.Cut(text, "-")
	second, err := strconv.ParseInt(digits, 10, 64)
	key = resolver.CommitKey{Second: second, Author: author}

	isHash := author != "" && strings.Trim(author, "0123456789abcdef") == ""
	return key, err == nil && isHash && formatKey(key) == text
}

// linkRefspec fetches the links whose KEY/ROOT matches a pattern with one star.
func (s snapshotRemote) linkRefspec(pattern string) string {
	return "+" + s.prefix + linksFolder + pattern + ":" + fetchedPrefix + linksFolder + pattern
}

// fetchLinks returns the links whose KEY/ROOT matches one of the patterns.
func (s snapshotRemote) fetchLinks(ctx context.Context, repo git.Repo, patterns []string) (map[link]bool, error) {
	var refspecs []string
	for _, pattern := range patterns {
		refspecs = append(refspecs, s.linkRefspec(pattern))
	}
	if err := repo.FetchNames(ctx, s.Remote, refspecs...); err != nil {
		return nil, s.unreachable(ctx, err)
	}
	return fetchedLinks(ctx, repo)
}

// fetchedLinks returns the links that have been fetched into repo.
func fetchedLinks(ctx context.Context, repo git.Repo) (map[link]bool, error) {
	refs, err := repo.Refs(ctx, fetchedPrefix+linksFolder)

	links := map[link]bool{}
	for name := range refs {
		if link, ok := parseLink(linksFolder + name); ok {
			links[link] = true
		}
	}
	return links, err
}

// writeLinkTarget writes the one empty commit that every link points at. It is the same on every
// machine, so two that publish the same link do not conflict.
func writeLinkTarget(ctx context.Context, repo git.Repo) (string, error) {
	tree, err := repo.Pipe(ctx, nil, "mktree")
	if err != nil {
		return "", err
	}

	const nobody = "provenance <provenance@invalid> 0 +0000"
	text := fmt.Sprintf("tree %sauthor %s\ncommitter %[2]s\n\nSession link\n", tree, nobody)
	commit, err := repo.Pipe(ctx, []byte(text), "hash-object", "-t", "commit", "-w", "--stdin")
	return strings.TrimSpace(string(commit)), err
}

// deleteLinks removes from the remote those links to a root that have been fetched into repo.
func (s snapshotRemote) deleteLinks(ctx context.Context, repo git.Repo, root string) error {
	links, err := fetchedLinks(ctx, repo)
	if err != nil {
		return err
	}

	var updates []git.Update
	for link := range links {
		if link.root == root {
			updates = append(updates, git.Update{Ref: s.prefix + link.name()})
		}
	}
	refused, err := s.push(ctx, repo, updates)
	return cmp.Or(err, firstRefusal(refused))
}

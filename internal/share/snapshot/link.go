package snapshot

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

// Link ties the commits that have a key to a root session.
type Link struct {
	Key  resolver.CommitKey
	Root string
}

// Name is that of the link's ref, after the prefix.
func (l Link) Name() string { return linksFolder + FormatKey(l.Key) + "/" + l.Root }

// ParseLink accepts only what [Link.Name] writes.
func ParseLink(name string) (Link, bool) {
	name, isInFolder := strings.CutPrefix(name, linksFolder)
	keyText, root, _ := strings.Cut(name, "/")
	key, isKey := ParseKey(keyText)
	return Link{key, root}, isInFolder && isKey && IsID(root)
}

// FormatKey writes a key as it stands in a ref's name.
func FormatKey(key resolver.CommitKey) string { return fmt.Sprintf("%d-%s", key.Second, key.Author) }

// ParseKey accepts only what FormatKey writes.
func ParseKey(text string) (key resolver.CommitKey, ok bool) {
	digits, author, _ := strings.Cut(text, "-")
	second, err := strconv.ParseInt(digits, 10, 64)
	key = resolver.CommitKey{Second: second, Author: author}

	isHash := author != "" && strings.Trim(author, "0123456789abcdef") == ""
	return key, err == nil && isHash && FormatKey(key) == text
}

// LinkRefspec fetches the links whose KEY/ROOT matches a pattern with one star.
func (s Remote) LinkRefspec(pattern string) string {
	return "+" + s.Prefix + linksFolder + pattern + ":" + FetchedPrefix + linksFolder + pattern
}

// FetchLinks returns the links whose KEY/ROOT matches one of the patterns.
func (s Remote) FetchLinks(ctx context.Context, repo git.Repo, patterns []string) (map[Link]bool, error) {
	var refspecs []string
	for _, pattern := range patterns {
		refspecs = append(refspecs, s.LinkRefspec(pattern))
	}
	if err := repo.FetchNames(ctx, s.Remote, refspecs...); err != nil {
		return nil, s.Unreachable(ctx, err)
	}
	return FetchedLinks(ctx, repo)
}

// FetchedLinks returns the links that have been fetched into repo.
func FetchedLinks(ctx context.Context, repo git.Repo) (map[Link]bool, error) {
	refs, err := repo.Refs(ctx, FetchedPrefix+linksFolder)

	links := map[Link]bool{}
	for name := range refs {
		if link, ok := ParseLink(linksFolder + name); ok {
			links[link] = true
		}
	}
	return links, err
}

// WriteLinkTarget writes the one empty commit that every link points at. It is the same on every
// machine, so two that publish the same link do not conflict.
func WriteLinkTarget(ctx context.Context, repo git.Repo) (string, error) {
	tree, err := repo.Pipe(ctx, nil, "mktree")
	if err != nil {
		return "", err
	}

	const nobody = "provenance <provenance@invalid> 0 +0000"
	text := fmt.Sprintf("tree %sauthor %s\ncommitter %[2]s\n\nSession link\n", tree, nobody)
	commit, err := repo.Pipe(ctx, []byte(text), "hash-object", "-t", "commit", "-w", "--stdin")
	return strings.TrimSpace(string(commit)), err
}

// DeleteLinks removes from the remote those links to a root that have been fetched into repo.
func (s Remote) DeleteLinks(ctx context.Context, repo git.Repo, root string) error {
	links, err := FetchedLinks(ctx, repo)
	if err != nil {
		return err
	}

	var updates []git.Update
	for link := range links {
		if link.Root == root {
			updates = append(updates, git.Update{Ref: s.Prefix + link.Name()})
		}
	}
	refused, err := s.Push(ctx, repo, updates)
	return cmp.Or(err, FirstRefusal(refused))
}

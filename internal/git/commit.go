package git

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"golang.org/x/text/encoding/htmlindex"
)

// Commit is a commit as it is stored: it names its parents even at a shallow clone's edge.
type Commit struct {
	SHA         string
	Parents     []string
	Author      string
	AuthorEmail string
	AuthorTime  time.Time
	CommitTime  time.Time
	// CommitterEmail differs from the author's where someone else, such as a forge, made the commit.
	CommitterEmail string
	// Message and Subject are UTF-8.
	Message string
	Subject string
}

// Commits reads the named commits, in order. It leaves out names that this repository does not have.
func (r Repo) Commits(ctx context.Context, names []string) ([]Commit, error) {
	var commits []Commit
	err := r.eachCommit(ctx, names, func(_ string, commit Commit) { commits = append(commits, commit) })
	if err != nil {
		return nil, err
	}
	return commits, nil
}

// CommitsByName is [Repo.Commits] for a caller that must know which names were found.
func (r Repo) CommitsByName(ctx context.Context, names []string) (map[string]Commit, error) {
	commits := map[string]Commit{}
	if err := r.eachCommit(ctx, names, func(name string, commit Commit) { commits[name] = commit }); err != nil {
		return nil, err
	}
	return commits, nil
}

func (r Repo) eachCommit(ctx context.Context, names []string, visit func(name string, commit Commit)) error {
	for stored, err := range r.Objects(ctx, names) {
		if err != nil {
			return err
		}
		if stored.Type != "commit" {
			continue
		}

		commit, err := decodeCommit(stored.ID, stored.Data)
		if err != nil {
			return fmt.Errorf("decode commit %s: %w", stored.ID, err)
		}
		visit(stored.Name, commit)
	}
	return nil
}

func decodeCommit(sha string, data []byte) (Commit, error) {
	shortened, parents := shortenIDs(data)

	var stored plumbing.MemoryObject
	stored.SetType(plumbing.CommitObject)
	if _, err := stored.Write(shortened); err != nil {
		return Commit{}, err
	}
	var decoded object.Commit
	if err := decoded.Decode(&stored); err != nil {
		return Commit{}, err
	}

	// A message in an encoding that is not known stays as it is.
	message := decoded.Message
	if encoding, err := htmlindex.Get(string(decoded.Encoding)); err == nil {
		if message, err = encoding.NewDecoder().String(message); err != nil {
			return Commit{}, err
		}
	}

	return Commit{
		SHA:            sha,
		Parents:        parents,
		Author:         decoded.Author.Name,
		AuthorEmail:    decoded.Author.Email,
		AuthorTime:     decoded.Author.When,
		CommitterEmail: decoded.Committer.Email,
		CommitTime:     decoded.Committer.When,
		Message:        message,
		Subject:        SubjectOf(message),
	}, nil
}

// shortenIDs cuts the ids at the top of a commit to 40 digits, since go-git takes no SHA-256 id.
// It also returns the parents' ids, whole.
func shortenIDs(data []byte) (shortened []byte, parents []string) {
	for {
		line, rest, _ := bytes.Cut(data, []byte("\n"))
		key, id, _ := strings.Cut(string(line), " ")
		if key != "tree" && key != "parent" {
			return append(shortened, data...), parents
		}

		if key == "parent" {
			parents = append(parents, id)
		}
		shortened = fmt.Appendf(shortened, "%s %.40s\n", key, id)
		data = rest
	}
}

func idsOf(commits []Commit) []string {
	ids := make([]string, len(commits))
	for i, commit := range commits {
		ids[i] = commit.SHA
	}
	return ids
}

// SubjectOf joins the lines of the first paragraph, as git's %s does.
func SubjectOf(message string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(message)) {
		if line = strings.TrimSpace(line); line == "" {
			break
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " ")
}

// IsByUser returns a test for the commits that the user authored. Without an identity there are none.
func (r Repo) IsByUser(ctx context.Context) func(Commit) bool {
	identity, _ := r.Line(ctx, "var", "GIT_AUTHOR_IDENT")
	identity = strings.ToLower(identity)

	return func(commit Commit) bool {
		return commit.AuthorEmail != "" && strings.Contains(identity, "<"+strings.ToLower(commit.AuthorEmail)+">")
	}
}

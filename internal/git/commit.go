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
func (r Repo) Commits(ctx context.Context, names []string) (commits []Commit, err error) {
	if err := r.eachCommit(ctx, names, func(_ string, commit Commit) { commits = append(commits, commit) }); err != nil {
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
	commit := Commit{SHA: sha}
	var stored plumbing.MemoryObject
	stored.SetType(plumbing.CommitObject)
	// go-git takes only 40-digit ids, so it is given SHA-256 ids cut short and ours are kept whole.
	var cut []byte
	for {
		line, rest, _ := bytes.Cut(data, []byte("\n"))
		key, id, _ := strings.Cut(string(line), " ")
		if key != "tree" && key != "parent" {
			break
		}
		if key == "parent" {
			commit.Parents = append(commit.Parents, id)
		}
		cut, data = fmt.Appendf(cut, "%s %.40s\n", key, id), rest
	}
	if _, err := stored.Write(append(cut, data...)); err != nil {
		return Commit{}, err
	}
	var decoded object.Commit
	if err := decoded.Decode(&stored); err != nil {
		return Commit{}, err
	}
	commit.Author, commit.Message = decoded.Author.Name, decoded.Message
	commit.AuthorEmail = decoded.Author.Email
	commit.CommitterEmail = decoded.Committer.Email
	commit.AuthorTime, commit.CommitTime = decoded.Author.When, decoded.Committer.When
	if encoding, err := htmlindex.Get(string(decoded.Encoding)); err == nil {
		if commit.Message, err = encoding.NewDecoder().String(decoded.Message); err != nil {
			return Commit{}, err
		}
	}
	commit.Subject = SubjectOf(commit.Message)
	return commit, nil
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

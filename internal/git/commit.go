package git

import (
	"bufio"
	"context"
	"slices"
	"strings"
	"time"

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

		headers, message, _ := strings.Cut(string(stored.Data), "\n\n")
		visit(stored.Name, decodeCommit(stored.ID, headers, message))
	}
	return nil
}

// listCommits reads the commits that git rev-list selects, by its arguments and by any input for --stdin.
func (r Repo) listCommits(ctx context.Context, input []byte, selection ...string) (commits []Commit, err error) {
	r.Env = append(slices.Clip(r.Env), "GIT_FLUSH=0")
	args := slices.Concat([]string{"rev-list", "--header", "--encoding=none", "--no-color"}, selection, []string{"--"})
	cmd, stderr := r.command(ctx, args)
	stdout, err := startReading(cmd, input)
	if err != nil {
		return nil, explain(ctx, err, args, stderr)
	}

	// Each is its id, its headers as they are stored, and its message, which git indents.
	for listing := bufio.NewReaderSize(stdout, 64<<10); ; {
		listed, err := listing.ReadString(0)
		if err != nil {
			break // git's status says whether that is all
		}
		sha, rest, _ := strings.Cut(listed[:len(listed)-1], "\n")
		headers, message, _ := strings.Cut(rest, "\n\n")
		message = strings.ReplaceAll(strings.TrimPrefix(message, "    "), "\n    ", "\n")
		commits = append(commits, decodeCommit(sha, headers, message))
	}
	if err := explain(ctx, cmd.Wait(), args, stderr); err != nil {
		return nil, err
	}
	return commits, nil
}

// decodeCommit does not leave the whole commit to go-git, which takes no SHA-256 id.
func decodeCommit(sha, headers, message string) Commit {
	var parents []string
	var author, committer object.Signature
	for line := range strings.SplitSeq(headers, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "parent":
			parents = append(parents, value)
		case "author":
			author.Decode([]byte(value))
		case "committer":
			committer.Decode([]byte(value))
		case "encoding":
			// A message in an encoding that is not known stays as it is.
			if encoding, err := htmlindex.Get(value); err == nil {
				message, _ = encoding.NewDecoder().String(message) // it replaces what it cannot decode
			}
		}
	}

	message = strings.ToValidUTF8(message, "\uFFFD")
	return Commit{
		SHA:            sha,
		Parents:        parents,
		Author:         author.Name,
		AuthorEmail:    author.Email,
		AuthorTime:     author.When,
		CommitterEmail: committer.Email,
		CommitTime:     committer.When,
		Message:        message,
		Subject:        SubjectOf(message),
	}
}

// IDsOf returns the SHA of each commit.
func IDsOf(commits []Commit) []string {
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

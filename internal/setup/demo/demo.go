// Package demo lays out a home and a repository from the recording of a real omp run.
//
// To record it again: go test -tags e2e ./e2e -run TestShop -record
package demo

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	json "github.com/go-json-experiment/json/v1"

	"provenance/internal/git"
)

//go:embed recording
var recording embed.FS

// RecordedHome stands for the home directory in the recording.
const RecordedHome = "/home/dev"

// Commit is one entry of the recording's history.json.
type Commit struct {
	Subject string `json:"subject"`
	// AuthorDate and CommitDate are kept so that the hash is the one in the transcript.
	AuthorDate string `json:"authorDate"`
	CommitDate string `json:"commitDate"`
	// Transcript is the file of the root session that made the commit. A person's commit has none.
	Transcript string `json:"transcript,omitempty"`
	Patch      string `json:"patch"`
}

const gitConfig = `[user]
	name = Dev
	email = dev@example.com
[init]
	defaultBranch = main
`

// recordedFormat gives the commits the hashes that the transcripts show, whatever git's default is.
const recordedFormat = "--object-format=sha1"

func (h Home) sessions() string { return h.path(".omp", "agent", "sessions", "-shop") }

// Unpack replaces this process's environment with the demo's. Then it writes the transcripts and
// the CI log, and makes a repository and its remote, both still without commits.
func (h Home) Unpack(ctx context.Context) error {
	if err := h.replaceEnvironment(); err != nil {
		return err
	}

	err := cmp.Or(
		h.copyCommand(),
		h.writeEnterScript(),
		writeFile(h.path(".gitconfig"), []byte(gitConfig), 0o600),
		writeFile(h.path(".bashrc"), []byte("PS1='(demo) \\W$ '\n"), 0o600),
		h.extract("recording/sessions", h.sessions()),
		h.extract("recording/untracked", h.Repository()),
	)
	if err != nil {
		return err
	}
	return h.makeRepositories(ctx)
}

func (h Home) makeRepositories(ctx context.Context) error {
	origin := h.path("origin.git")
	repo := git.Repo{Dir: h.Repository()}
	commands := [][]string{
		{"init", recordedFormat},
		{"init", recordedFormat, "--bare", origin},
		{"remote", "add", "origin", origin},
	}

	for _, args := range commands {
		if _, err := repo.Output(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// extract writes a directory of the recording, with this home in place of the recorded one.
func (h Home) extract(from, to string) error {
	// The transcripts have the path inside JSON strings.
	quoted, err := json.Marshal(filepath.ToSlash(string(h)))
	if err != nil {
		return err
	}
	escaped := quoted[1 : len(quoted)-1]

	return fs.WalkDir(recording, from, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := recording.ReadFile(name)
		if err != nil {
			return err
		}

		content = bytes.ReplaceAll(content, []byte(RecordedHome), escaped)
		return writeFile(filepath.Join(to, name[len(from):]), content, 0o600)
	})
}

// Replay makes the recorded commits, and pushes only the first. The messages have no trailers:
// git gets the variable that omp gave it, and the installed hook does the rest.
func (h Home) Replay(ctx context.Context) error {
	data, err := recording.ReadFile("recording/history.json")
	if err != nil {
		return err
	}
	var history []Commit
	if err := json.Unmarshal(data, &history); err != nil {
		return fmt.Errorf("read the recording: %w", err)
	}

	for _, commit := range history {
		if err := h.commit(ctx, commit); err != nil {
			return err
		}
	}

	first := fmt.Sprintf("HEAD~%d", len(history)-1)
	repo := git.Repo{Dir: h.Repository()}
	if _, err := repo.Output(ctx, "push", "origin", first+":refs/heads/main"); err != nil {
		return err
	}
	_, err = repo.Output(ctx, "branch", "--set-upstream-to=origin/main")
	return err
}

func (h Home) commit(ctx context.Context, commit Commit) error {
	env := []string{"GIT_AUTHOR_DATE=" + commit.AuthorDate, "GIT_COMMITTER_DATE=" + commit.CommitDate}
	if commit.Transcript != "" {
		env = append(env, "OMP_SESSION_FILE="+filepath.Join(h.sessions(), commit.Transcript))
	}
	repo := git.Repo{Dir: h.Repository(), Env: env}

	if _, err := repo.Pipe(ctx, []byte(commit.Patch), "apply", "--index"); err != nil {
		return err
	}
	_, err := repo.Output(ctx, "commit", "--message", commit.Subject)
	return err
}

func writeFile(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, mode)
}

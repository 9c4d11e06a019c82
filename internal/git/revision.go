package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"provenance/internal/base/hint"
)

// ErrUnknownRevision means that a revision names no commit of this repository.
var ErrUnknownRevision = errors.New("unknown revision")

// Select reads the commit that revision names or, for a range such as A..B, A...B or A^!, its
// commits, newest first.
func (r Repo) Select(ctx context.Context, revision string) ([]Commit, error) {
	// One process can find and read a single commit. If it does not, rev-list says why.
	if isSimpleName(revision) {
		if commits, _ := r.Commits(ctx, []string{revision + "^{commit}"}); len(commits) == 1 {
			return commits, nil
		}
	}

	// With --no-walk a lone revision stays alone, while a range is still walked.
	commits, err := r.listCommits(ctx, nil, "--no-walk", "--end-of-options", revision)
	if ExitCode(err) == 128 {
		return nil, unknownRevision(revision, err)
	}
	if err != nil {
		return nil, err
	}

	// Git lists nothing for the name of a file or a tree.
	if len(commits) == 0 && !strings.Contains(revision, "..") {
		err := fmt.Errorf("%w %q: not a commit", ErrUnknownRevision, revision)
		return nil, hint.Wrap(err, "name a commit, or a range such as main..HEAD")
	}
	return commits, nil
}

// isSimpleName reports whether revision is no range, and can take a suffix. In ":/text" that would join the text.
func isSimpleName(revision string) bool {
	return revision != "" && !strings.Contains(revision, "..") && !strings.ContainsAny(revision, ": \t\n\x00")
}

// CommitID returns the whole id of a commit that the clone has.
func (r Repo) CommitID(ctx context.Context, revision string) (string, error) {
	return r.Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

// IsWholeID reports whether name is a whole SHA-1 or SHA-256 id, by which a remote can be asked for a commit.
func IsWholeID(name string) bool {
	return (len(name) == 40 || len(name) == 64) && isHex(name)
}

func unknownRevision(revision string, cause error) error {
	err := fmt.Errorf("%w %q", ErrUnknownRevision, revision)
	failure, _ := errors.AsType[*Error](cause)

	switch {
	case strings.Contains(failure.Stderr, "is ambiguous"):
		return hint.Wrap(fmt.Errorf("%w: several objects start that way", err), "give more digits")
	case revision == "HEAD":
		return hint.Wrap(err, "this branch has no commits yet")
	case !strings.Contains(failure.Stderr, "bad revision"):
		err = fmt.Errorf("%w: %w", err, cause)
	}
	return hint.Wrap(err,
		"name a commit or a range that this clone has; a shallow clone may need git fetch --unshallow")
}

// Between reads the commits that tips reach and bases do not, newest first.
func (r Repo) Between(ctx context.Context, bases, tips []string) ([]Commit, error) {
	return r.listCommits(ctx, rangeInput(bases, tips), "--stdin")
}

// rangeInput has "git rev-list --stdin" list the commits that tips reach and bases do not.
func rangeInput(bases, tips []string) []byte {
	revisions := slices.Clone(tips)
	for _, base := range bases {
		revisions = append(revisions, "^"+base)
	}
	return asLines(revisions)
}

// Matching reads the commits whose messages hold text, in any letter case, newest first.
// selection is arguments of git rev-list; ids that this repository lacks are passed over.
func (r Repo) Matching(ctx context.Context, text string, selection ...string) ([]Commit, error) {
	return r.List(ctx, append([]string{"--fixed-strings", "--regexp-ignore-case", "--grep=" + text}, selection...)...)
}

// List reads the commits that arguments of git rev-list select, newest first. It passes over ids that are not here.
func (r Repo) List(ctx context.Context, selection ...string) ([]Commit, error) {
	return r.listCommits(ctx, nil, append([]string{"--ignore-missing"}, selection...)...)
}

// IsSquashOf reports whether commit has just the changes that merging head into its parent makes.
// It writes objects, so it is meant for a throwaway view.
func (r Repo) IsSquashOf(ctx context.Context, commit Commit, head string) (bool, error) {
	merged, err := r.Line(ctx, "merge-tree", "--write-tree", "--allow-unrelated-histories", commit.Parents[0], head)
	if ExitCode(err) == 1 { // conflicts
		return false, nil
	}
	if err != nil {
		return false, err
	}

	tree, err := r.Line(ctx, "rev-parse", commit.SHA+"^{tree}")
	return tree == merged, err
}

// Latest reads the newest commits of HEAD, of which a new branch has none.
func (r Repo) Latest(ctx context.Context, count int) ([]Commit, error) {
	return r.List(ctx, "--max-count="+strconv.Itoa(count), "HEAD")
}

// AuthorTimes is [Repo.List] for a caller that needs only when each commit was written.
func (r Repo) AuthorTimes(ctx context.Context, selection ...string) (map[string]time.Time, error) {
	list := []string{"rev-list", "--ignore-missing", "--no-commit-header", "--format=%H %at"}
	out, err := r.Output(ctx, slices.Concat(list, selection, []string{"--"})...)

	times := map[string]time.Time{}
	for line := range strings.Lines(string(out)) {
		id, seconds, _ := strings.Cut(line, " ")
		times[id] = time.Unix(int64(leadingNumber(seconds)), 0)
	}
	return times, err
}

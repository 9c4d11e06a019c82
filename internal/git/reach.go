package git

import (
	"context"
	"slices"
	"strings"
)

// SameURL reports whether two addresses differ at most in credentials, a final slash or "file://".
func SameURL(a, b string) bool {
	plain := func(url string) string {
		url = strings.TrimPrefix(withoutCredentials(url), "file://")
		return strings.TrimSuffix(url, "/")
	}
	return a != "" && plain(a) == plain(b)
}

// RemotesAt returns the names of the remotes that fetch from url.
func (s *Setup) RemotesAt(url string) []string {
	return slices.DeleteFunc(s.Remotes(), func(name string) bool { return !SameURL(s.URL(name), url) })
}

// TrackedTips returns the commits at which this clone last saw the branches of the remotes.
func (r Repo) TrackedTips(ctx context.Context, remotes []string) ([]string, error) {
	if len(remotes) == 0 {
		return nil, nil
	}

	args := []string{"for-each-ref", "--format=%(objectname)"}
	for _, name := range remotes {
		args = append(args, "refs/remotes/"+name+"/")
	}
	out, err := r.Output(ctx, args...)
	return strings.Fields(string(out)), err
}

// RemoteRefs asks a remote what its refs point at, and returns the ids by the refs' whole names.
// The options are those of git ls-remote.
func (r Repo) RemoteRefs(ctx context.Context, remote Remote, options ...string) (map[string]string, error) {
	out, err := r.exchange(ctx, remote, append([]string{"ls-remote"}, options...), nil)

	refs := map[string]string{}
	for line := range strings.Lines(string(out)) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); IsWholeID(id) {
			refs[name] = id
		}
	}
	return refs, err
}

// NotReachedFrom returns those of commits that are in the history of none of the tips. All are whole ids.
// Of an id that this repository lacks nothing is known: such a tip reaches nothing, and such a commit is not reached.
func (r Repo) NotReachedFrom(ctx context.Context, tips, commits []string) (map[string]bool, error) {
	present, err := r.CommitsByName(ctx, commits)
	if err != nil {
		return nil, err
	}

	out, err := r.Pipe(ctx, rangeInput(tips, commits), "rev-list", "--ignore-missing", "--stdin")
	if err != nil {
		return nil, err
	}

	beyondTips := map[string]bool{}
	for id := range strings.FieldsSeq(string(out)) {
		beyondTips[id] = true
	}

	unreached := map[string]bool{}
	for _, id := range commits {
		if _, here := present[id]; !here || beyondTips[id] {
			unreached[id] = true
		}
	}
	return unreached, nil
}

// SharesHistory reports whether commit may have an ancestor in common with one of the tips.
func (r Repo) SharesHistory(ctx context.Context, commit string, tips []string) bool {
	for batch := range slices.Chunk(tips, 500) { // a command line holds only so many
		_, err := r.Output(ctx, append([]string{"merge-base", commit}, batch...)...)
		if ExitCode(err) != 1 { // 1: no common ancestor
			return true
		}
	}
	return false
}

// IsOnBranch reports whether a local branch has the commit in its history.
func (r Repo) IsOnBranch(ctx context.Context, commit string) (bool, error) {
	branch, err := r.Line(ctx, "for-each-ref", "--count=1", "--contains", commit, "refs/heads/")
	return branch != "", err
}

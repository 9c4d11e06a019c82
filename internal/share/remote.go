package share

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"provenance/internal/base/hint"
	"provenance/internal/git"
)

const (
	defaultPrefix = "refs/provenance/sessions/"
	// fetchedPrefix is where a git directory of our own keeps the remote's refs.
	fetchedPrefix = "refs/snapshots/"
)

// snapshotRemote is where snapshots are kept: a remote, and the start of their refs' names.
type snapshotRemote struct {
	git.Remote
	prefix string
}

func newSnapshotRemote(name string, settings git.Settings, prompts git.Prompts) (snapshotRemote, error) {
	s := snapshotRemote{git.Remote{Name: name, Prompts: prompts}, defaultPrefix}

	if prefix := settings.Value("refPrefix"); prefix != "" {
		s.prefix = strings.TrimSuffix(prefix, "/") + "/"
		if !isUsablePrefix(s.prefix) {
			err := fmt.Errorf("provenance.refPrefix %q is not usable", prefix)
			return s, hint.Wrap(err,
				"name a place under refs/, but not under refs/tags/, such as refs/heads/provenance/")
		}
	}

	if timeout := settings.Value("timeout"); timeout != "" {
		seconds, err := strconv.ParseUint(timeout, 10, 16)
		if err != nil || seconds == 0 {
			err := fmt.Errorf("the timeout %q, of PROVENANCE_TIMEOUT or provenance.timeout, is not usable", timeout)
			return s, hint.Wrap(err, "give whole seconds, from 1 to 65535")
		}
		s.Timeout = time.Duration(seconds) * time.Second
	}

	return s, nil
}

func isUsablePrefix(prefix string) bool {
	isUnderRefs := strings.HasPrefix(prefix, "refs/") && prefix != "refs/"
	isForTags := strings.HasPrefix(prefix, "refs/tags/")
	return isUnderRefs && !isForTags && plumbing.ReferenceName(prefix+"id").Validate() == nil
}

// tip is the newest commit of a snapshot. Without one, commit is empty.
type tip struct {
	commit string
	tree   git.Object
	// manifest is nil if there is no commit, or if err says why the snapshot is refused.
	manifest *manifest
	err      error
}

var errUnreachable = errors.New("cannot reach")

func (s snapshotRemote) unreachable(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	cure := "see that 'git ls-remote " + s.String() + "' works here without a prompt"
	if errors.Is(cause, git.ErrTimeout) {
		cure = "if it is only slow, allow more seconds, as with PROVENANCE_TIMEOUT=600"
	}
	return hint.Wrap(fmt.Errorf("%w %s: %w", errUnreachable, s, cause), "%s", cure)
}

// fetch brings the refs of ids into repo, in one fetch with any further refspecs, and returns each one's tip.
func (s snapshotRemote) fetch(
	ctx context.Context, repo git.Repo, ids []string, refspecs ...string,
) (map[string]tip, error) {
	var names []string
	for _, id := range ids {
		// A pattern, unlike a name, may match nothing.
		refspecs = append(refspecs, "+"+s.prefix+id+"*:"+fetchedPrefix+id+"*")
		names = append(names, fetchedPrefix+id, fetchedPrefix+id+"^{tree}", fetchedPrefix+id+":"+manifestName)
	}
	if err := repo.Fetch(ctx, s.Remote, 0, refspecs...); err != nil {
		return nil, s.unreachable(ctx, err)
	}

	// The objects come in the order of their names: three for each id.
	tips := map[string]tip{}
	var objects []git.Object
	for object, err := range repo.Objects(ctx, names) {
		if err != nil {
			return nil, fmt.Errorf("read snapshot: %w", err)
		}

		objects = append(objects, object)
		if len(objects) == 3 {
			id := ids[len(tips)]
			tips[id] = newTip(id, objects[0], objects[1], objects[2])
			objects = nil
		}
	}
	return tips, nil
}

func newTip(id string, commit, tree, manifestFile git.Object) tip {
	t := tip{commit: commit.ID, tree: tree}
	switch {
	case commit.Type == "": // there is no such ref
	case commit.Type != "commit" || manifestFile.Type != "blob":
		t.err = errors.New("it is not a commit with a " + manifestName)
	default:
		if t.manifest, t.err = parseManifest(manifestFile.Data, id); t.err != nil {
			t.manifest = nil
		}
	}
	return t
}

// survey brings every snapshot's commit and file names into repo, and returns the commits by session id.
func (s snapshotRemote) survey(ctx context.Context, repo git.Repo) (map[string]git.Commit, error) {
	if err := repo.FetchNames(ctx, s.Remote, "+"+s.prefix+"*:"+fetchedPrefix+"*"); err != nil {
		return nil, s.unreachable(ctx, err)
	}
	refs, err := repo.Refs(ctx, fetchedPrefix)
	if err != nil {
		return nil, err
	}
	commits, err := repo.CommitsByName(ctx, slices.Collect(maps.Values(refs)))
	if err != nil {
		return nil, err
	}

	// Under a prefix of branches, some refs may be anybody's.
	ours := map[string]git.Commit{}
	for id, name := range refs {
		commit := commits[name]
		hasOurSubject := commit.Subject == snapshotSubject || commit.Subject == tombstoneSubject
		if isID(id) && hasOurSubject {
			ours[id] = commit
		}
	}
	return ours, nil
}

// holderOf returns the id of a ref whose snapshot has the session id, or "".
func (s snapshotRemote) holderOf(ctx context.Context, setup *git.Setup, id string) (string, error) {
	repo, cleanup, err := setup.Temporary()
	if err != nil {
		return "", err
	}
	defer cleanup()

	commits, err := s.survey(ctx, repo)
	if err != nil {
		return "", err
	}
	holders := map[string]string{}
	for holder, commit := range commits {
		holders[commit.SHA+"^{tree}"] = holder
	}

	// This is how a file's name stands in a tree object.
	headerEntry := " " + headerName(id) + "\x00"
	for tree, err := range repo.Objects(ctx, slices.Sorted(maps.Keys(holders))) {
		if err != nil {
			return "", err
		}
		if strings.Contains(string(tree.Data), headerEntry) {
			return holders[tree.Name], nil
		}
	}
	return "", nil
}

// maxUpdates is how many updates a command line is sure to hold.
const maxUpdates = 500

// push returns the error of each ref that was refused.
func (s snapshotRemote) push(ctx context.Context, repo git.Repo, updates []git.Update) (map[string]error, error) {
	refused := map[string]error{}
	for batch := range slices.Chunk(updates, maxUpdates) {
		reasons, err := repo.Push(ctx, s.Remote, batch)
		if err != nil {
			return nil, s.unreachable(ctx, err)
		}
		maps.Copy(refused, s.refusals(reasons))
	}
	return refused, nil
}

// refusals makes errors of git's reasons for refusing refs.
func (s snapshotRemote) refusals(reasons map[string]string) map[string]error {
	const cure = "for a host that takes only branches, run 'git config provenance.refPrefix refs/heads/provenance/'"

	refused := map[string]error{}
	for ref, reason := range reasons {
		refused[ref] = hint.Wrap(fmt.Errorf("%s refused %s: %s", s, ref, reason), cure)
	}
	return refused
}

func firstRefusal(refused map[string]error) error {
	if len(refused) == 0 {
		return nil
	}

	first := slices.Min(slices.Collect(maps.Keys(refused)))
	return hint.Wrap(refused[first],
		"this takes the right to force-push and to delete these refs; if someone was pushing just then, try again")
}

// isOurRef knows that under a prefix of branches, some refs may be anybody's.
func (s snapshotRemote) isOurRef(ref string) bool {
	return slices.ContainsFunc([]string{s.prefix, defaultPrefix}, func(prefix string) bool {
		name, hasPrefix := strings.CutPrefix(ref, prefix)
		_, isLink := parseLink(name)
		return hasPrefix && (isID(name) || isLink)
	})
}

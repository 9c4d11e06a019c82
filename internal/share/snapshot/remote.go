package snapshot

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
	// DefaultPrefix is where the refs are unless provenance.refPrefix says otherwise.
	DefaultPrefix = "refs/provenance/sessions/"
	// FetchedPrefix is where a git directory of our own keeps the remote's refs.
	FetchedPrefix = "refs/snapshots/"
)

// Remote is where snapshots are kept: a remote, and the start of their refs' names.
type Remote struct {
	git.Remote
	Prefix string
}

// NewRemote applies the settings refPrefix and timeout. With an error, the remote still has its name.
func NewRemote(name string, settings git.Settings, prompts git.Prompts) (Remote, error) {
	s := Remote{git.Remote{Name: name, Prompts: prompts}, DefaultPrefix}

	if prefix := settings.Value("refPrefix"); prefix != "" {
		s.Prefix = strings.TrimSuffix(prefix, "/") + "/"
		if !isUsablePrefix(s.Prefix) {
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

// Tip is the newest commit of a snapshot. Without one, commit is empty.
type Tip struct {
	Commit string
	Tree   git.Object
	// Manifest is nil if there is no commit, or if err says why the snapshot is refused.
	Manifest *Manifest
	Err      error
}

// ErrUnreachable means that an exchange with the remote failed as a whole.
var ErrUnreachable = errors.New("cannot reach")

// Unreachable returns [ErrUnreachable] with its cause, and what would help.
func (s Remote) Unreachable(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	fix := "see that 'git ls-remote " + s.String() + "' works here without a prompt"
	if errors.Is(cause, git.ErrTimeout) {
		fix = "if it is only slow, allow more seconds, as with PROVENANCE_TIMEOUT=600"
	}
	return hint.Wrap(fmt.Errorf("%w %s: %w", ErrUnreachable, s, cause), "%s", fix)
}

// Fetch brings the refs of ids into repo, in one fetch with any further refspecs, and returns each one's tip.
func (s Remote) Fetch(
	ctx context.Context, repo git.Repo, ids []string, refspecs ...string,
) (map[string]Tip, error) {
	var names []string
	for _, id := range ids {
		// A pattern, unlike a name, may match nothing.
		refspecs = append(refspecs, "+"+s.Prefix+id+"*:"+FetchedPrefix+id+"*")
		names = append(names, FetchedPrefix+id, FetchedPrefix+id+"^{tree}", FetchedPrefix+id+":"+ManifestName)
	}
	if err := repo.Fetch(ctx, s.Remote, 0, refspecs...); err != nil {
		return nil, s.Unreachable(ctx, err)
	}

	// The objects come in the order of their names: three for each id.
	tips := map[string]Tip{}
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

func newTip(id string, commit, tree, manifestFile git.Object) Tip {
	t := Tip{Commit: commit.ID, Tree: tree}
	switch {
	case commit.Type == "": // there is no such ref
	case commit.Type != "commit" || manifestFile.Type != "blob":
		t.Err = errors.New("it is not a commit with a " + ManifestName)
	default:
		if t.Manifest, t.Err = parseManifest(manifestFile.Data, id); t.Err != nil {
			t.Manifest = nil
		}
	}
	return t
}

// FetchAll brings every snapshot's commit and file names into repo, and returns the commits by session id.
func (s Remote) FetchAll(ctx context.Context, repo git.Repo) (map[string]git.Commit, error) {
	if err := repo.FetchNames(ctx, s.Remote, "+"+s.Prefix+"*:"+FetchedPrefix+"*"); err != nil {
		return nil, s.Unreachable(ctx, err)
	}
	refs, err := repo.Refs(ctx, FetchedPrefix)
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
		hasOurSubject := commit.Subject == SnapshotSubject || commit.Subject == TombstoneSubject
		if IsID(id) && hasOurSubject {
			ours[id] = commit
		}
	}
	return ours, nil
}

// HolderOf returns the id of a ref whose snapshot has the session id, or "".
func (s Remote) HolderOf(ctx context.Context, setup *git.Setup, id string) (string, error) {
	repo, cleanup, err := setup.Temporary()
	if err != nil {
		return "", err
	}
	defer cleanup()

	commits, err := s.FetchAll(ctx, repo)
	if err != nil {
		return "", err
	}
	holders := map[string]string{}
	for holder, commit := range commits {
		holders[commit.SHA+"^{tree}"] = holder
	}

	// This is how a file's name stands in a tree object.
	headerEntry := " " + HeaderName(id) + "\x00"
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

// Push returns the error of each ref that was refused.
func (s Remote) Push(ctx context.Context, repo git.Repo, updates []git.Update) (map[string]error, error) {
	refused := map[string]error{}
	for batch := range slices.Chunk(updates, maxUpdates) {
		reasons, err := repo.Push(ctx, s.Remote, batch)
		if err != nil {
			return nil, s.Unreachable(ctx, err)
		}
		maps.Copy(refused, s.Refusals(reasons))
	}
	return refused, nil
}

// Refusals makes errors of git's reasons for refusing refs.
func (s Remote) Refusals(reasons map[string]string) map[string]error {
	const fix = "for a host that takes only branches, run 'git config provenance.refPrefix refs/heads/provenance/'"

	refused := map[string]error{}
	for ref, reason := range reasons {
		refused[ref] = hint.Wrap(fmt.Errorf("%s refused %s: %s", s, ref, reason), fix)
	}
	return refused
}

// FirstRefusal returns one error for the refs that could not be replaced or deleted, or nil.
func FirstRefusal(refused map[string]error) error {
	if len(refused) == 0 {
		return nil
	}

	first := slices.Min(slices.Collect(maps.Keys(refused)))
	return hint.Wrap(refused[first],
		"this takes the right to force-push and to delete these refs; if someone was pushing just then, try again")
}

// IsOurRef knows that under a prefix of branches, some refs may be anybody's.
func (s Remote) IsOurRef(ref string) bool {
	return slices.ContainsFunc([]string{s.Prefix, DefaultPrefix}, func(prefix string) bool {
		name, hasPrefix := strings.CutPrefix(ref, prefix)
		_, isLink := ParseLink(name)
		return hasPrefix && (IsID(name) || isLink)
	})
}

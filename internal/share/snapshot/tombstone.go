package snapshot

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"provenance/internal/git"
)

// Tombstone is what Forget left.
type Tombstone struct {
	Root, Remote string
	// Replaced is false if the remote had nothing of the session.
	Replaced bool
}

// Withdraw puts a tombstone on the ref of id, whatever is there, and on the tree's other refs.
func (s Remote) Withdraw(ctx context.Context, repo git.Repo, id string) (Tombstone, error) {
	root, tips, err := s.fetchTreeRefs(ctx, repo, id)
	if err != nil {
		return Tombstone{}, err
	}

	ids := slices.Sorted(maps.Keys(tips))
	aliases := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == root })
	commit, err := WriteTombstone(ctx, repo, root, aliases)
	if err != nil {
		return Tombstone{}, err
	}

	var updates []git.Update
	for _, id := range ids {
		updates = append(updates, git.Update{Ref: s.Prefix + id, Old: tips[id].Commit, New: commit})
	}
	refused, err := s.Push(ctx, repo, updates)

	left := Tombstone{Root: root, Remote: s.String(), Replaced: tips[id].Commit != ""}
	return left, cmp.Or(err, FirstRefusal(refused))
}

// fetchTreeRefs fetches the ref of id, and those of its tree's root, aliases and links.
// An alias leads to the root, whose manifest may know further aliases, so it may take several rounds.
func (s Remote) fetchTreeRefs(
	ctx context.Context, repo git.Repo, id string,
) (root string, tips map[string]Tip, err error) {
	root = id
	ids := []string{id}

	for len(ids) > len(tips) {
		if tips, err = s.Fetch(ctx, repo, ids, s.LinkRefspec("*/"+root)); err != nil {
			return "", nil, err
		}

		if m := tips[root].Manifest; m != nil {
			root = m.Root
			ids = slices.Concat(ids, m.Aliases, []string{root})
			slices.Sort(ids)
			ids = slices.Compact(ids)
		}
	}
	return root, tips, nil
}

// WriteTombstone returns a commit with no parent, so that nothing of the snapshot can be reached from it.
func WriteTombstone(ctx context.Context, repo git.Repo, root string, aliases []string) (string, error) {
	text, err := EncodeLine(&Manifest{Version: FormatVersion, Root: root, Forgotten: true, Aliases: aliases})
	if err != nil {
		return "", err
	}

	draft := repo.Draft("", TombstoneSubject)
	defer draft.Discard()
	if err := draft.Add(ctx, ManifestName, text); err != nil {
		return "", err
	}
	return draft.Finish(ctx)
}

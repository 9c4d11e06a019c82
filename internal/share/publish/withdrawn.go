package publish

import (
	"context"
	"fmt"
	"math"
	"path/filepath"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/snapshot"
)

// Whoever can write to the remote can delete a tombstone. So each machine that has made or seen one
// also keeps an empty file by the root's id, which holds for all of the user's clones and remotes.

func withdrawnPath(root string) (string, error) {
	return files.StatePath(filepath.Join("withdrawn", root))
}

func noteWithdrawn(root string) error {
	path, err := withdrawnPath(root)
	if err != nil {
		return nil // without a home, there is no transcript to publish again either
	}
	return touch(path)
}

func (s *Sharer) isWithdrawn(root string) bool {
	path, err := withdrawnPath(root)
	return err == nil && files.Exists(path)
}

// keepWithdrawn marks a tree that the remote or this machine knows to be withdrawn. If the remote
// has lost its tombstone, it returns the draft that puts one back.
func (p *publication) keepWithdrawn(ctx context.Context, outcome *Outcome, t snapshot.Tip) (*draft, error) {
	root := outcome.Root.ID
	hasTombstone := t.Manifest != nil && t.Manifest.Forgotten
	if !hasTombstone && !p.sharer.isWithdrawn(root) {
		return nil, nil
	}

	*outcome = Outcome{Candidate: outcome.Candidate, Forgotten: true}
	if hasTombstone {
		return nil, noteWithdrawn(root)
	}

	commit, err := snapshot.WriteTombstone(ctx, p.cache, root, nil)
	if err != nil {
		return nil, err
	}
	return &draft{Update: git.Update{Ref: p.Prefix + root, Old: t.Commit, New: commit}}, nil
}

// checkStillThere stops a push from bringing back a snapshot that this clone published and somebody deleted.
// A tombstone may have stood in its place meanwhile, unseen from here.
func (p *publication) checkStillThere(outcome *Outcome, t snapshot.Tip) error {
	wasPublished := p.sharer.publishedUntil(outcome.Root.ID) != math.MinInt64
	if t.Commit != "" || !wasPublished || outcome.isRequested {
		return nil
	}

	err := fmt.Errorf("%w: its snapshot was deleted from %s, where it may have been withdrawn", snapshot.ErrUnfit, p)
	return hint.Wrap(err, "to publish it again, run 'provenance share push %s'", outcome.Root.ID)
}

package git

import (
	"context"
	"fmt"
)

// CommitsByName is [Repo.Commits] for a caller that must know which names were found.
func (r Repo) CommitsByName(ctx context.Context, names []string) (map[string]Commit, error) {
	commits := map[string]Commit{}
	for stored, err := range r.Objects(ctx, names) {
		if err != nil {
			return nil, err
		}
		if stored.Type != "commit" {
			continue
		}
		if commits[stored.Name], err = decodeCommit(stored.ID, stored.Data); err != nil {
			return nil, fmt.Errorf("decode commit %s: %w", stored.ID, err)
		}
	}
	return commits, nil
}

package publish

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// upgradeQueue converts what the first release left waiting, as ID.SECOND. That did not say which commit it was
// for, and so whether it has reached the remote. An entry whose commit is gone is dropped.
func (s *Sharer) upgradeQueue(ctx context.Context) error {
	old := slices.DeleteFunc(namesIn(s.queueDir()), func(name string) bool { return strings.Count(name, ".") != 1 })
	if len(old) == 0 {
		return nil
	}

	stamped, err := s.repo.Matching(ctx, sessionKey, "--all")
	if err != nil {
		return err
	}
	waited := slices.DeleteFunc(s.mentionsIn(stamped), func(m mention) bool {
		return !slices.Contains(old, fmt.Sprintf("%s.%d", m.id, m.second))
	})
	if err := s.enqueue(waited); err != nil {
		return err
	}

	for _, name := range old {
		err = errors.Join(err, os.Remove(filepath.Join(s.queueDir(), name)))
	}
	return err
}

package share

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// What a push could not publish waits for the next as empty files called ID.SECOND, which
// pushes from several worktrees can add and remove without a lock.

func (s *Sharer) queueDir() string { return filepath.Join(s.stateDir(), "waiting") }

func (s *Sharer) queueFile(id string, second int64) string {
	return filepath.Join(s.queueDir(), fmt.Sprintf("%s.%d", id, second))
}

func (s *Sharer) enqueue(wants []Want) error {
	err := os.MkdirAll(s.queueDir(), 0o700)
	for _, want := range wants {
		for _, id := range want.ids() {
			err = errors.Join(err, os.WriteFile(s.queueFile(id, want.until), nil, 0o600))
		}
	}
	return err
}

func (w Want) ids() []string { return append([]string{w.Root.ID}, w.aliases...) }

func (s *Sharer) waiting() []mention {
	var mentions []mention
	files, _ := os.ReadDir(s.queueDir()) // there is none until something has waited
	for _, file := range files {
		id, rest, _ := strings.Cut(file.Name(), ".")
		if second, err := strconv.ParseInt(rest, 10, 64); err == nil && isID(id) && second < whole {
			mentions = append(mentions, mention{id: id, second: second})
		}
	}
	return mentions
}

func (s *Sharer) dequeue(want Want) {
	for _, m := range s.waiting() {
		if m.second <= want.until && slices.Contains(want.ids(), m.id) {
			_ = os.Remove(s.queueFile(m.id, m.second)) // if it stays, the next push finds nothing new
		}
	}
}

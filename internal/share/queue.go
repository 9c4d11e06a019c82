package share

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"provenance/internal/files"
	"provenance/internal/git"
)

// What a push could not publish waits for the next as empty files called ID.SECOND.COMMIT, which
// pushes from several worktrees can add and remove without a lock. Earlier releases left out COMMIT.

// maxUnreadTime is how long pushes go on trying a session that they cannot find or read. A session that
// is not on this machine looks the same as one on a disk that is not mounted, so both wait.
const maxUnreadTime = 30 * 24 * time.Hour

func (s *Sharer) queueDir() string { return filepath.Join(s.stateDir(), "waiting") }

func (s *Sharer) queueFile(m mention) string {
	name := fmt.Sprintf("%s.%d.%s", m.id, m.second, m.commit)
	return filepath.Join(s.queueDir(), strings.TrimSuffix(name, "."))
}

func (s *Sharer) enqueue(mentions []mention) (err error) {
	for _, m := range mentions {
		if !m.early && !files.Exists(s.queueFile(m)) {
			err = errors.Join(err, os.MkdirAll(s.queueDir(), 0o700), os.WriteFile(s.queueFile(m), nil, 0o600))
		}
	}
	return err
}

func (s *Sharer) waiting() []mention {
	var mentions []mention
	entries, _ := os.ReadDir(s.queueDir()) // there is none until something has waited
	for _, entry := range entries {
		id, rest, _ := strings.Cut(entry.Name(), ".")
		digits, commit, _ := strings.Cut(rest, ".")
		second, err := strconv.ParseInt(digits, 10, 64)

		wellFormed := err == nil && second < whole && isID(id) && (commit == "" || git.IsWholeID(commit))
		if wellFormed {
			mentions = append(mentions, mention{id: id, commit: commit, second: second, queued: true})
		}
	}
	return mentions
}

func (s *Sharer) dequeue(candidate Candidate) {
	for _, m := range s.waiting() {
		if m.second <= candidate.until && slices.Contains(candidate.ids(), m.id) {
			_ = os.Remove(s.queueFile(m)) // if it stays, the next push finds nothing new
		}
	}
}

// giveUpIfOld drops the sessions among ids that have waited for longer than maxUnreadTime.
func (s *Sharer) giveUpIfOld(ids []string) {
	for _, m := range s.waiting() {
		if !slices.Contains(ids, m.id) {
			continue
		}
		if info, err := os.Stat(s.queueFile(m)); err == nil && time.Since(info.ModTime()) > maxUnreadTime {
			_ = os.Remove(s.queueFile(m)) // if it stays, it is tried once more
		}
	}
}

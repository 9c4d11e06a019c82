package publish

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/git"
	"provenance/internal/share/snapshot"
)

// What one push leaves to the next is kept in the names of empty files, which pushes from several
// worktrees can add and remove without a lock:
//
//	waiting/ID.SECOND.COMMIT.KEY   not published yet. Only a link has KEY
//	unsearched/COMMIT              pushed, but not yet searched for the sessions that wrote it
//	published/ID/SECOND            how far a tree has been published

// maxUnreadTime is how long pushes go on trying a session that they cannot find or read. A session that
// is not on this machine looks the same as one on a disk that is not mounted, so both wait.
const maxUnreadTime = 30 * 24 * time.Hour

func (s *Sharer) queueDir() string      { return filepath.Join(s.stateDir(), "waiting") }
func (s *Sharer) unsearchedDir() string { return filepath.Join(s.stateDir(), "unsearched") }

func (s *Sharer) publishedDir(root string) string {
	return filepath.Join(s.stateDir(), "published", root)
}

// touch leaves a file that exists as it is, since its age counts.
func touch(path string) error {
	if files.Exists(path) {
		return nil
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600))
}

func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // there is none until it is needed

	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func removeIfOld(path string) {
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > maxUnreadTime {
		_ = os.Remove(path) // if it stays, it is tried once more
	}
}

func (s *Sharer) queueFile(m mention) string {
	name := fmt.Sprintf("%s.%d.%s", m.id, m.second, m.commit)
	if m.isLink() {
		name += "." + snapshot.FormatKey(m.key)
	}
	return filepath.Join(s.queueDir(), name)
}

func parseQueueFile(name string) (m mention, ok bool) {
	id, rest, _ := strings.Cut(name, ".")
	digits, rest, _ := strings.Cut(rest, ".")
	commit, keyText, isLink := strings.Cut(rest, ".")

	second, err := strconv.ParseInt(digits, 10, 64)
	m = mention{id: id, commit: commit, second: second, queued: true}
	if isLink {
		if m.key, ok = snapshot.ParseKey(keyText); !ok {
			return m, false
		}
	}

	hasTime := err == nil && second < whole
	return m, hasTime && snapshot.IsID(id) && git.IsWholeID(commit)
}

func (s *Sharer) enqueue(mentions []mention) (err error) {
	for _, m := range mentions {
		if !m.early {
			err = errors.Join(err, touch(s.queueFile(m)))
		}
	}
	return err
}

func (s *Sharer) waiting() []mention {
	var mentions []mention
	for _, name := range namesIn(s.queueDir()) {
		if m, ok := parseQueueFile(name); ok {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

func (s *Sharer) dequeue(candidate Candidate) {
	links := candidate.links()
	for _, m := range s.waiting() {
		isCovered := m.second <= candidate.until && slices.Contains(candidate.ids(), m.id)
		if isCovered && (!m.isLink() || slices.Contains(links, snapshot.Link{Key: m.key, Root: m.id})) {
			_ = os.Remove(s.queueFile(m)) // if it stays, the next push finds nothing new
		}
	}
}

// giveUpIfOld drops the sessions among ids that have waited for longer than maxUnreadTime.
func (s *Sharer) giveUpIfOld(ids []string) {
	for _, m := range s.waiting() {
		if slices.Contains(ids, m.id) {
			removeIfOld(s.queueFile(m))
		}
	}
}

func (s *Sharer) markUnsearched(commits []git.Commit) (err error) {
	for _, commit := range commits {
		err = errors.Join(err, touch(filepath.Join(s.unsearchedDir(), commit.SHA)))
	}
	return err
}

// unsearched gives a commit up, after this one last time, once it has waited for longer than maxUnreadTime.
func (s *Sharer) unsearched() []string {
	commits := slices.DeleteFunc(namesIn(s.unsearchedDir()), func(name string) bool { return !git.IsWholeID(name) })
	for _, commit := range commits {
		removeIfOld(filepath.Join(s.unsearchedDir(), commit))
	}
	return commits
}

func (s *Sharer) markSearched(commits []string) {
	for _, commit := range commits {
		_ = os.Remove(filepath.Join(s.unsearchedDir(), commit)) // if it stays, it is searched again
	}
}

func (s *Sharer) markPublished(candidate Candidate) {
	second := candidate.until
	if second == whole { // the tree may go on after this
		second = candidate.Root.Time.Updated / 1000
	}

	if second > s.publishedUntil(candidate.Root.ID) {
		dir := s.publishedDir(candidate.Root.ID)
		_ = os.RemoveAll(dir) // without a mark, links only wait for more
		_ = touch(filepath.Join(dir, strconv.FormatInt(second, 10)))
	}
}

// publishedUntil returns the last second of a tree that this clone has published.
func (s *Sharer) publishedUntil(root string) int64 {
	last := int64(math.MinInt64)
	for _, name := range namesIn(s.publishedDir(root)) {
		if second, err := strconv.ParseInt(name, 10, 64); err == nil {
			last = max(last, second)
		}
	}
	return last
}

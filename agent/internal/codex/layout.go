package codex

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"provenance/agent/internal/disk"
)

// Every thread, root or not, has a file of its own:
//
//	sessions/2026/12/25/rollout-<local time>-<id>.jsonl
//	archived_sessions/rollout-<local time>-<id>.jsonl
//
// When a turn is taken back, the thread goes on in a further file, rollout-<local time>-<id>_<rollout's id>.jsonl.
// The newest file stands for the thread.
//
// An id is a UUIDv7, which begins with the time at which the thread began. So names alone say
// which threads began within a span of time.
const (
	liveDir    = "sessions"
	archiveDir = "archived_sessions"

	uuidLength = 36
)

// idsInName returns the ids of the thread and of the rollout at path, in lower case. Both are empty for another file.
func idsInName(path string) (thread, rollout string) {
	stem, ok := disk.Stem(filepath.Base(path))
	before, _, _ := strings.Cut(stem, "_")
	if !ok || !strings.HasPrefix(stem, "rollout-") || len(before) < uuidLength {
		return "", ""
	}
	return strings.ToLower(before[len(before)-uuidLength:]), strings.ToLower(stem[len(stem)-uuidLength:])
}

func threadInName(path string) string {
	thread, _ := idsInName(path)
	return thread
}

func rolloutInName(path string) string {
	_, rollout := idsInName(path)
	return rollout
}

func followsRevert(path string) bool { return threadInName(path) != rolloutInName(path) }

// timeInID returns Unix milliseconds. ok is false for an id that is not a UUIDv7.
func timeInID(id string) (millis int64, ok bool) {
	if len(id) != uuidLength || id[14] != '7' {
		return 0, false
	}

	high, highErr := strconv.ParseUint(id[:8], 16, 32)
	low, lowErr := strconv.ParseUint(id[9:13], 16, 16)
	return int64(high<<16 | low), highErr == nil && lowErr == nil
}

// copiesOf returns the paths of a rollout, or of a thread's first: several, if it was copied from one store to another.
func (a *source) copiesOf(id string) []string {
	began, ok := timeInID(id)
	if !ok {
		return nil
	}

	return slices.DeleteFunc(a.begunBetween(began, began), func(path string) bool {
		return rolloutInName(path) != id
	})
}

// find returns the path of the fullest of those copies, or "".
func (a *source) find(id string) string {
	copies := a.copiesOf(id)
	if len(copies) == 0 {
		return ""
	}
	return slices.MaxFunc(copies, func(a, b string) int { return cmp.Compare(lastSpawn(a), lastSpawn(b)) })
}

// rolloutsUpTo returns the rollouts of a thread, oldest first, as far as the one at path.
func (a *source) rolloutsUpTo(path string) []string {
	thread, newest := idsInName(path)
	from, _ := timeInID(thread)
	to, _ := timeInID(newest)

	rollouts := slices.DeleteFunc(a.begunBetween(from, to), func(other string) bool {
		return threadInName(other) != thread || rolloutInName(other) >= newest
	})
	slices.SortFunc(rollouts, func(a, b string) int { return cmp.Compare(rolloutInName(a), rolloutInName(b)) })
	rollouts = slices.CompactFunc(rollouts, func(a, b string) bool { return rolloutInName(a) == rolloutInName(b) })
	return append(rollouts, path)
}

// reverts has the newest rollout of each thread that has several, by the thread's id.
type reverts map[string]string

func (r reverts) add(path string) {
	if thread, rollout := idsInName(path); thread != rollout && rollout > rolloutInName(r[thread]) {
		r[thread] = path
	}
}

// newest returns the rollout that stands for the thread of the one at path.
func (r reverts) newest(path string) string { return cmp.Or(r[threadInName(path)], path) }

// revertsSince lists every later day, since nothing in a rollout says that another follows it.
func (a *source) revertsSince(from int64) reverts {
	found := reverts{}
	for _, path := range a.begunBetween(from, math.MaxInt64) {
		found.add(path)
	}
	return found
}

// begunBetween returns the rollouts that began from one time to another, inclusive.
func (a *source) begunBetween(from, to int64) []string {
	// A directory is named for the local date, in a time zone that may since have changed.
	const zones = 14 * time.Hour
	const latest = math.MaxUint32 * 1000 // keeps the year at four digits
	day := func(millis int64, shift time.Duration) string {
		return time.UnixMilli(min(millis, latest)).Add(shift).UTC().Format("20060102")
	}

	dirs := a.dirs(archiveDir)
	for _, dir := range a.dirs(liveDir) {
		dirs = append(dirs, dayDirs(dir, "", day(from, -zones), day(to, zones))...)
	}

	var paths []string
	for _, dir := range dirs {
		for _, name := range names(dir) {
			if began, ok := timeInID(rolloutInName(name)); ok && from <= began && began <= to {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

// dayDirs returns the directories of the days first to last, below the year or month that date spells so far.
func dayDirs(dir, date, first, last string) []string {
	if len(date) == len(first) {
		return []string{dir}
	}

	var dirs []string
	for _, name := range names(dir) {
		longer := date + name
		digits := len(longer)
		isInSpan := digits <= len(first) && first[:digits] <= longer && longer <= last[:digits]
		if isInSpan {
			dirs = append(dirs, dayDirs(filepath.Join(dir, name), longer, first, last)...)
		}
	}
	return dirs
}

// names is empty for a directory that cannot be read, which a full scan reports.
func names(dir string) []string {
	// The dot makes opening fail for what is no directory. A FIFO would wait for ever.
	file, err := os.Open(dir + string(filepath.Separator) + ".")
	if err != nil {
		return nil
	}
	defer file.Close()

	names, _ := file.Readdirnames(0)
	return names
}

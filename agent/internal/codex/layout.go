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
// An id is a UUIDv7, which begins with the time at which the thread began. So names alone say
// which threads began within a span of time.
const (
	liveDir    = "sessions"
	archiveDir = "archived_sessions"

	uuidLength = 36
)

// idInName returns the id of the thread whose rollout is at path, in whatever case the name has it.
func idInName(path string) (string, bool) {
	stem, ok := disk.Stem(filepath.Base(path))
	if !ok || !strings.HasPrefix(stem, "rollout-") || len(stem) < uuidLength {
		return "", false
	}
	return stem[len(stem)-uuidLength:], true
}

// timeInID returns Unix milliseconds. ok is false for an id that is not a UUIDv7.
func timeInID(id string) (millis int64, ok bool) {
	if len(id) != uuidLength || id[14] != '7' {
		return 0, false
	}

	high, highErr := strconv.ParseUint(id[:8], 16, 32)
	low, lowErr := strconv.ParseUint(id[9:13], 16, 16)
	return int64(high<<16 | low), highErr == nil && lowErr == nil
}

// copiesOf returns the paths of a thread's rollout: several, if it was copied from one store to another.
func (a *Agent) copiesOf(id string) []string {
	began, ok := timeInID(id)
	if !ok {
		return nil
	}

	return slices.DeleteFunc(a.begunBetween(began, began), func(path string) bool {
		named, _ := idInName(path)
		return !strings.EqualFold(named, id)
	})
}

// find returns the path of a thread's fullest rollout, or "".
func (a *Agent) find(id string) string {
	copies := a.copiesOf(id)
	if len(copies) == 0 {
		return ""
	}
	return slices.MaxFunc(copies, func(a, b string) int { return cmp.Compare(lastSpawn(a), lastSpawn(b)) })
}

// begunBetween returns the rollouts of the threads that began from one time to another, inclusive.
func (a *Agent) begunBetween(from, to int64) []string {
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
			id, _ := idInName(name)
			if began, ok := timeInID(id); ok && from <= began && began <= to {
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

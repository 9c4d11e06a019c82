package stats

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"provenance/internal/base/cachedb"
	"provenance/internal/git"
	"provenance/internal/trace/attribution"
	"provenance/resolver"
)

// runAt names one of the runs that a commit added to a file.
type runAt struct {
	path  string
	index int
}

// keptLines are the traced lines of one commit that are still there.
type keptLines struct {
	byRun map[runAt]int
	// isIncomplete is true if the repository lacks the present contents of one of its files.
	isIncomplete bool
}

// countKept counts, for each of some commits, its traced lines that the first of them still has. They are
// newest first. Lines are known by their text, since a blame of every file would take a hundred times as long.
func countKept(ctx context.Context, r *resolver.Resolver, commits []resolver.Commit) ([]keptLines, error) {
	type addition struct {
		commit int
		file   attribution.File
	}

	present, err := git.Repo{Dir: r.Dir}.ObjectsByPath(ctx, commits[0].SHA)
	if err != nil {
		return nil, err
	}

	// Going back in time, each rename tells what an older name has become.
	blobs := map[string]string{}
	additions := map[string][]addition{}
	renamed := map[string]string{}
	for i, commit := range commits {
		moves := map[string]string{}
		for file := range commit.Attribution().AllFiles() {
			path := cmp.Or(renamed[file.Path], file.Path)
			if file.From != "" {
				moves[file.From] = path
			}

			if len(file.AddedBy) > 0 && present[path] != "" {
				blobs[path] = present[path]
				additions[path] = append(additions[path], addition{i, file})
			}
		}
		maps.Copy(renamed, moves)
	}

	fingerprints, err := fingerprintsOf(ctx, r, blobs)
	if err != nil {
		return nil, err
	}

	kept := make([]keptLines, len(commits))
	for i := range kept {
		kept[i].byRun = map[runAt]int{}
	}
	unclaimed := map[uint32]int{}
	for path := range blobs {
		lines, isHere := fingerprints[path]
		clear(unclaimed)
		for _, line := range lines {
			unclaimed[line]++
		}

		for _, added := range additions[path] {
			claim(added.file, unclaimed, kept[added.commit].byRun)
			kept[added.commit].isIncomplete = kept[added.commit].isIncomplete || !isHere
		}
	}
	return kept, nil
}

// fingerprintsOf takes the ids of some files by their paths. It leaves out the files that the repository lacks.
func fingerprintsOf(ctx context.Context, r *resolver.Resolver, blobs map[string]string) (map[string]attribution.Fingerprints, error) {
	cache := cachedb.EntriesIn(r.CacheDir, "lines-1.db")
	defer cache.Close()

	// An entry is named by its path, so that a file's next version replaces it.
	const kind = "fingerprints"
	cached := cache.Get(kind, slices.Collect(maps.Keys(blobs))...)

	byPath := map[string]attribution.Fingerprints{}
	var paths, ids []string
	for path, id := range blobs {
		if known := new(attribution.Fingerprints); cached[path].Decode(keyOf(id), known) {
			byPath[path] = *known
		} else {
			paths, ids = append(paths, path), append(ids, id)
		}
	}

	var entries []cachedb.Entry
	for object, err := range (git.Repo{Dir: r.Dir}).Objects(ctx, ids) {
		if err != nil {
			return nil, err
		}
		path := paths[0]
		if paths = paths[1:]; object.Type == "" {
			continue
		}

		lines := attribution.Fingerprints{}
		for line := range strings.Lines(string(object.Data)) {
			lines = append(lines, attribution.Fingerprint(line))
		}
		byPath[path] = lines
		entries = append(entries, cachedb.NewEntry(path, kind, keyOf(object.ID), lines))
	}
	cache.Put(entries...)
	return byPath, nil
}

// keyOf returns as much of an object's id as a cache's key holds.
func keyOf(id string) int64 {
	key, _ := strconv.ParseUint(id[:16], 16, 64) // git writes it in hexadecimal
	return int64(key)
}

// claim takes a file's traced lines from those that are there now, so that each of those counts once.
func claim(file attribution.File, unclaimed map[uint32]int, kept map[runAt]int) {
	prints := file.AddedFingerprints

	// A brace or a blank line fares as the line before it does, or at the start, the line after it.
	isKept := true
	if first := slices.IndexFunc(prints, func(fingerprint uint32) bool { return fingerprint != 0 }); first >= 0 {
		isKept = unclaimed[prints[first]] > 0
	}

	for i, run := range file.AddedBy {
		for _, fingerprint := range prints[:run.Count] {
			if fingerprint != 0 {
				isKept = unclaimed[fingerprint] > 0
			}
			if isKept && unclaimed[fingerprint] > 0 {
				unclaimed[fingerprint]--
				kept[runAt{file.Path, i}]++
			}
		}
		prints = prints[run.Count:]
	}
}

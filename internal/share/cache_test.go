package share

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"provenance/internal/base/files"
	"provenance/internal/testenv"
	"provenance/transcript"
)

func TestABrokenCacheCostsNoPush(t *testing.T) {
	if testing.Short() {
		t.Skip("it pushes many times")
	}

	empty := func(path string) error { return os.WriteFile(path, nil, 0o600) }
	garble := func(path string) error { return os.WriteFile(path, []byte("[garbage"), 0o600) }
	lock := func(path string) error { return empty(path + ".lock") }

	for name, damage := range map[string]struct {
		pattern string
		apply   func(path string) error
	}{
		"empty HEAD":     {"HEAD", empty},
		"garbled config": {"config", garble},
		"empty pack":     {"*.pack", empty},
		"lost pack":      {"*.pack", os.Remove},
		"garbled index":  {"*.idx", garble},
		"empty ref":      {RootID, empty},
		"locked ref":     {RootID, lock},
		"all empty":      {"*", empty},
	} {
		t.Run(name, func(t *testing.T) {
			repo := NewClone(t, NewOrigin(t))
			source := NewMemory()
			pushMore := func() *Sharer {
				events := source.Transcripts[RootID]
				source.Transcripts[RootID] = append(events, Reply(int64(len(events)+1), "more"))
				sharer := newSharer(t, repo, source)
				Must(0, publish(t.Context(), sharer, RootID))(t)
				return sharer
			}
			pushMore()
			cache := pushMore().cacheDir()

			damaged := 0
			Must(0, filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error {
				matches, _ := filepath.Match(damage.pattern, filepath.Base(path))
				if err != nil || !matches || entry.IsDir() {
					return err
				}
				damaged++
				return errors.Join(os.Chmod(path, 0o600), damage.apply(path))
			}))(t)

			pushMore()
			if got := Must(fetchEvents(t, repo, RootID))(t); len(got) != 3 || damaged == 0 {
				t.Errorf("got %d events after damage to %d files", len(got), damaged)
			}
		})
	}
}

func TestWorktreesPushAtOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("it pushes many times")
	}

	origin := NewOrigin(t)
	repo := NewClone(t, origin)

	for round := range int64(2) {
		var pushers sync.WaitGroup
		for n := range 8 {
			source := &Memory{Root: SessionID(n), Transcripts: map[string][]transcript.Event{}}
			for seq := range round + 1 {
				source.Transcripts[source.Root] = append(source.Transcripts[source.Root], Reply(seq+1, fmt.Sprint("round ", seq)))
			}

			sharer := newSharer(t, repo, source)
			pushers.Go(func() {
				if err := publish(t.Context(), sharer, source.Root); err != nil {
					t.Error(err)
				}
			})
		}
		pushers.Wait()
	}

	for n := range 8 {
		testenv.Git(t, origin, "grep", "round 1", DefaultPrefix+SessionID(n))
	}
}

func TestAPushThatHangsHoldsUpNoOther(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for a timeout")
	}

	sharer := newSharer(t, NewClone(t, NewOrigin(t)), NewMemory(Reply(1, "root")))
	unlock := Must(files.Lock(t.Context(), filepath.Join(sharer.stateDir(), "cache.lock")))(t)
	defer unlock()

	Must(0, publish(t.Context(), sharer, RootID))(t)
	if files.Exists(sharer.cacheDir()) {
		t.Error("the cache was used while another push held it")
	}
}

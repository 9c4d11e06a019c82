package publish

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"provenance/internal/base/files"
	"provenance/internal/share/sharetest"
	"provenance/internal/share/snapshot"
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
		"empty ref":      {sharetest.RootID, empty},
		"locked ref":     {sharetest.RootID, lock},
		"all empty":      {"*", empty},
	} {
		t.Run(name, func(t *testing.T) {
			repo := sharetest.NewClone(t, sharetest.NewOrigin(t))
			source := sharetest.NewMemory()
			pushMore := func() *Sharer {
				events := source.Transcripts[sharetest.RootID]
				source.Transcripts[sharetest.RootID] = append(events, sharetest.Reply(int64(len(events)+1), "more"))
				sharer := newSharer(t, repo, source)
				sharetest.Must(0, publish(t.Context(), sharer, sharetest.RootID))(t)
				return sharer
			}
			pushMore()
			cache := pushMore().cacheDir()

			damaged := 0
			sharetest.Must(0, filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error {
				matches, _ := filepath.Match(damage.pattern, filepath.Base(path))
				if err != nil || !matches || entry.IsDir() {
					return err
				}
				damaged++
				return errors.Join(os.Chmod(path, 0o600), damage.apply(path))
			}))(t)

			pushMore()
			if got := sharetest.Must(fetchEvents(t, repo, sharetest.RootID))(t); len(got) != 3 || damaged == 0 {
				t.Errorf("got %d events after damage to %d files", len(got), damaged)
			}
		})
	}
}

func TestWorktreesPushAtOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("it pushes many times")
	}

	origin := sharetest.NewOrigin(t)
	repo := sharetest.NewClone(t, origin)

	for round := range int64(2) {
		var pushers sync.WaitGroup
		for n := range 8 {
			source := &sharetest.Memory{Root: sharetest.SessionID(n), Transcripts: map[string][]transcript.Event{}}
			for seq := range round + 1 {
				source.Transcripts[source.Root] = append(source.Transcripts[source.Root], sharetest.Reply(seq+1, fmt.Sprint("round ", seq)))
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
		testenv.Git(t, origin, "grep", "round 1", snapshot.DefaultPrefix+sharetest.SessionID(n))
	}
}

func TestAPushThatHangsHoldsUpNoOther(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for a timeout")
	}

	sharer := newSharer(t, sharetest.NewClone(t, sharetest.NewOrigin(t)), sharetest.NewMemory(sharetest.Reply(1, "root")))
	unlock := sharetest.Must(files.Lock(t.Context(), filepath.Join(sharer.stateDir(), "cache.lock")))(t)
	defer unlock()

	sharetest.Must(0, publish(t.Context(), sharer, sharetest.RootID))(t)
	if files.Exists(sharer.cacheDir()) {
		t.Error("the cache was used while another push held it")
	}
}

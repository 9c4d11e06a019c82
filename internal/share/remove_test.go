package share

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"provenance/internal/testenv"
	"provenance/transcript"
)

func TestPruneDeletesWhatItCanWhereItCannotDeleteAll(t *testing.T) {
	for _, atomic := range []string{"true", "false"} {
		origin := newOrigin(t)
		repo := newClone(t, origin)
		for n := range 3 {
			id := sessionID(n)
			source := &memory{root: id, events: map[string][]transcript.Event{id: {reply(1, "old")}}}
			must(0, publish(t.Context(), newSharer(t, repo, source), source.root))(t)
		}

		testenv.Git(t, origin, "config", "receive.advertiseAtomic", atomic)
		hook := filepath.Join(origin, "hooks", "update")
		testenv.WriteFile(t, hook, "#!/bin/sh\n[ $1 != "+defaultPrefix+sessionID(1)+" ]\n")
		must(0, os.Chmod(hook, 0o755))(t)

		deleted, _, err := newSharer(t, repo, newMemory()).Prune(t.Context(), time.Now().Add(time.Hour))
		if err == nil || !slices.Equal(deleted, []string{sessionID(0), sessionID(2)}) {
			t.Errorf("atomic %s: deleted %q, with the error %v", atomic, deleted, err)
		}
		if left := testenv.Git(t, origin, "for-each-ref", "--format=%(refname)"); left != defaultPrefix+sessionID(1) {
			t.Errorf("atomic %s: left %q", atomic, left)
		}
	}
}

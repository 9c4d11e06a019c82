package share

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"provenance/internal/base/hint"
	"provenance/internal/git"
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

func TestAWriterLeavesANewerSnapshotAloneButCanForgetIt(t *testing.T) {
	origin := newOrigin(t)
	draft := git.Repo{Dir: origin}.Draft("", snapshotSubject)
	must(0, draft.Add(t.Context(), manifestName, []byte(`{"version":2}`)))(t)
	newer := must(draft.Finish(t.Context()))(t)
	testenv.Git(t, origin, "update-ref", defaultPrefix+rootID, newer)
	sharer := newSharer(t, newClone(t, origin), newMemory(reply(1, "hello")))
	if err := publish(t.Context(), sharer, rootID); hint.Of(err) != "upgrade provenance" || testenv.Git(t, origin, "rev-parse", defaultPrefix+rootID) != newer {
		t.Errorf("got %v", err)
	}
	if _, err := sharer.Forget(t.Context(), rootID); err != nil || testenv.Git(t, origin, "log", "--format=%s", defaultPrefix+rootID) != tombstoneSubject {
		t.Errorf("forget: got %v", err)
	}
}

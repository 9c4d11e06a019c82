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
		origin := NewOrigin(t)
		repo := NewClone(t, origin)
		for n := range 3 {
			id := SessionID(n)
			source := &Memory{Root: id, Transcripts: map[string][]transcript.Event{id: {Reply(1, "old")}}}
			Must(0, publish(t.Context(), newSharer(t, repo, source), source.Root))(t)
		}

		testenv.Git(t, origin, "config", "receive.advertiseAtomic", atomic)
		hook := filepath.Join(origin, "hooks", "update")
		testenv.WriteFile(t, hook, "#!/bin/sh\n[ $1 != "+DefaultPrefix+SessionID(1)+" ]\n")
		Must(0, os.Chmod(hook, 0o755))(t)

		deleted, _, err := newSharer(t, repo, NewMemory()).Prune(t.Context(), time.Now().Add(time.Hour))
		if err == nil || !slices.Equal(deleted, []string{SessionID(0), SessionID(2)}) {
			t.Errorf("atomic %s: deleted %q, with the error %v", atomic, deleted, err)
		}
		if left := testenv.Git(t, origin, "for-each-ref", "--format=%(refname)"); left != DefaultPrefix+SessionID(1) {
			t.Errorf("atomic %s: left %q", atomic, left)
		}
	}
}

func TestAWriterLeavesANewerSnapshotAloneButCanForgetIt(t *testing.T) {
	origin := NewOrigin(t)
	draft := git.Repo{Dir: origin}.Draft("", SnapshotSubject)
	Must(0, draft.Add(t.Context(), ManifestName, []byte(`{"version":2}`)))(t)
	newer := Must(draft.Finish(t.Context()))(t)
	testenv.Git(t, origin, "update-ref", DefaultPrefix+RootID, newer)
	sharer := newSharer(t, NewClone(t, origin), NewMemory(Reply(1, "hello")))
	if err := publish(t.Context(), sharer, RootID); hint.Of(err) != "upgrade provenance" || testenv.Git(t, origin, "rev-parse", DefaultPrefix+RootID) != newer {
		t.Errorf("got %v", err)
	}
	if _, err := sharer.Forget(t.Context(), RootID); err != nil || testenv.Git(t, origin, "log", "--format=%s", DefaultPrefix+RootID) != TombstoneSubject {
		t.Errorf("forget: got %v", err)
	}
}

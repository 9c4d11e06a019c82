package publish

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/sharetest"
	"provenance/internal/share/snapshot"
	"provenance/internal/testenv"
	"provenance/transcript"
)

func TestPruneDeletesWhatItCanWhereItCannotDeleteAll(t *testing.T) {
	for _, atomic := range []string{"true", "false"} {
		origin := sharetest.NewOrigin(t)
		repo := sharetest.NewClone(t, origin)
		for n := range 3 {
			id := sharetest.SessionID(n)
			source := &sharetest.Memory{Root: id, Transcripts: map[string][]transcript.Event{id: {sharetest.Reply(1, "old")}}}
			sharetest.Must(0, publish(t.Context(), newSharer(t, repo, source), source.Root))(t)
		}

		testenv.Git(t, origin, "config", "receive.advertiseAtomic", atomic)
		hook := filepath.Join(origin, "hooks", "update")
		testenv.WriteFile(t, hook, "#!/bin/sh\n[ $1 != "+snapshot.DefaultPrefix+sharetest.SessionID(1)+" ]\n")
		sharetest.Must(0, os.Chmod(hook, 0o755))(t)

		deleted, _, err := newSharer(t, repo, sharetest.NewMemory()).Prune(t.Context(), time.Now().Add(time.Hour))
		if err == nil || !slices.Equal(deleted, []string{sharetest.SessionID(0), sharetest.SessionID(2)}) {
			t.Errorf("atomic %s: deleted %q, with the error %v", atomic, deleted, err)
		}
		if left := testenv.Git(t, origin, "for-each-ref", "--format=%(refname)"); left != snapshot.DefaultPrefix+sharetest.SessionID(1) {
			t.Errorf("atomic %s: left %q", atomic, left)
		}
	}
}

func TestAWriterLeavesANewerSnapshotAloneButCanForgetIt(t *testing.T) {
	origin := sharetest.NewOrigin(t)
	draft := git.Repo{Dir: origin}.Draft("", snapshot.SnapshotSubject)
	sharetest.Must(0, draft.Add(t.Context(), snapshot.ManifestName, []byte(`{"version":2}`)))(t)
	newer := sharetest.Must(draft.Finish(t.Context()))(t)
	testenv.Git(t, origin, "update-ref", snapshot.DefaultPrefix+sharetest.RootID, newer)
	sharer := newSharer(t, sharetest.NewClone(t, origin), sharetest.NewMemory(sharetest.Reply(1, "hello")))
	if err := publish(t.Context(), sharer, sharetest.RootID); hint.Of(err) != "upgrade provenance" || testenv.Git(t, origin, "rev-parse", snapshot.DefaultPrefix+sharetest.RootID) != newer {
		t.Errorf("got %v", err)
	}
	if _, err := sharer.Forget(t.Context(), sharetest.RootID); err != nil || testenv.Git(t, origin, "log", "--format=%s", snapshot.DefaultPrefix+sharetest.RootID) != snapshot.TombstoneSubject {
		t.Errorf("forget: got %v", err)
	}
}

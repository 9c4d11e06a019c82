package archive

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"provenance/internal/git"
	"provenance/internal/testenv"
)

func TestOnlyARunInItsFirstPauseSparesAnother(t *testing.T) {
	home := testenv.Isolate(t)
	testenv.Git(t, home, "init", "-q")
	keeper := Keeper{Repo: git.Repo{Dir: home}, CacheDir: t.TempDir()}
	if keeper.IsAboutToRun(t.Context()) {
		t.Error("no run has begun")
	}

	stateDir := keeper.stateDir(keeper.Repo.CommonDir(t.Context()))
	unlock, isOurTurn := awaitTurn(t.Context(), stateDir)
	if !isOurTurn {
		t.Skip("the machine is too busy to take a lock in time")
	}
	defer unlock()
	if keeper.IsAboutToRun(t.Context()) {
		t.Error("a run that is at work may have missed the latest commit")
	}

	soon := time.Now().Add(firstPause / 2)
	if err := os.Chtimes(filepath.Join(stateDir, pausedName), soon, soon); err != nil || !keeper.IsAboutToRun(t.Context()) {
		t.Errorf("a run that has just begun its pause was not seen: %v", err)
	}
}

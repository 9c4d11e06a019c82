package git_test

import (
	"path/filepath"
	"strings"
	"testing"

	"provenance/internal/git"
	"provenance/internal/testenv"
)

func TestDeleteSparesWhatChangedSinceTheFetch(t *testing.T) {
	for _, way := range []string{"name", "URL"} {
		t.Run("remote by "+way, func(t *testing.T) {
			home := testenv.Isolate(t)
			origin := filepath.Join(home, "origin")
			testenv.Git(t, home, "init", origin)
			testenv.Git(t, origin, "commit", "--allow-empty", "-m", "first")
			for _, name := range []string{"old", "old-but-moved", "kept", "kept-and-moved"} {
				testenv.Git(t, origin, "update-ref", "refs/there/"+name, "HEAD")
			}

			user := git.Repo{Dir: filepath.Join(home, "user")}
			testenv.Git(t, home, "clone", origin, user.Dir)
			remote := git.Remote{Name: map[string]string{"name": "origin", "URL": origin}[way]}
			fetched := fetchRefs(t, user, remote)

			testenv.Git(t, origin, "commit", "--allow-empty", "-m", "second")
			for _, name := range []string{"old-but-moved", "kept-and-moved", "new"} {
				testenv.Git(t, origin, "update-ref", "refs/there/"+name, "HEAD")
			}

			refused, err := fetched.Delete(t.Context(), func(name string) bool { return strings.HasPrefix(name, "old") })
			if err != nil || len(refused) != 1 || refused["refs/there/old-but-moved"] == "" {
				t.Errorf("refused %q, with the error %v", refused, err)
			}
			left := testenv.Git(t, origin, "for-each-ref", "--format=%(refname:lstrip=2) %(subject)", "refs/there")
			if want := "kept first\nkept-and-moved second\nnew second\nold-but-moved second"; left != want {
				t.Errorf("left:\n%s\nwant:\n%s", left, want)
			}
		})
	}
}

func fetchRefs(t *testing.T, user git.Repo, remote git.Remote) git.FetchedRefs {
	setup, err := user.Setup(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	repo, cleanup, err := setup.Temporary()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cleanup)

	if err := repo.FetchNames(t.Context(), remote, "+refs/there/*:refs/here/*"); err != nil {
		t.Fatal(err)
	}
	return git.FetchedRefs{
		Repo: repo, Setup: setup, Remote: remote, RemotePrefix: "refs/there/", LocalPrefix: "refs/here/",
	}
}

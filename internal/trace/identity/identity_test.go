package identity

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"provenance/internal/git"
	"provenance/internal/testenv"
)

// newShop returns a repository among its relatives and another project, and the home that has them.
func newShop(t *testing.T) (*Repository, string) {
	home, err := filepath.EvalSymlinks(testenv.Isolate(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"shop", "other", "shop/vendor/nested"} {
		testenv.WriteFile(t, filepath.Join(home, name, "tax/tax.py"), "rate = 20\n")
		testenv.Git(t, filepath.Join(home, name), "init")
		testenv.Git(t, filepath.Join(home, name), "commit", "--allow-empty", "-m", "Open "+name)
	}

	shop := filepath.Join(home, "shop")
	testenv.Git(t, shop, "remote", "add", "origin", "git@forge.invalid:team/shop.git")
	testenv.Git(t, shop, "clone", ".", "../clone")
	testenv.Git(t, shop, "worktree", "add", "../task")
	testenv.Git(t, shop, "worktree", "add", "../removed")
	for _, err := range []error{
		os.RemoveAll(filepath.Join(home, "removed")),
		os.Symlink(filepath.Join(shop, "tax"), filepath.Join(home, "link")),
		os.Symlink("tax/tax.py", filepath.Join(shop, "alias.py")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return Of(t.Context(), git.Repo{Dir: shop}), home
}

func TestWhoseADirectoryIs(t *testing.T) {
	repository, home := newShop(t)
	for _, c := range []struct {
		dir        string
		relation   Relation
		isWorktree bool
	}{
		{"~/shop", Ours, true},
		{"$HOME/shop/tax", Ours, true},
		{home + "/shop/deleted/directory", Ours, true},
		{"~/task", Ours, true},
		{"~/removed/tax", Ours, true},
		{"~/link", Ours, true},
		{"~/clone", Ours, false},
		{"~/other", Unrelated, false},
		{"~/other/deleted", Unrelated, false},
		{"~/shop/vendor/nested", Unrelated, false},
		{"~/shop-2", Unknown, false},
		{"/workspaces/shop", Unknown, false},
	} {
		if relation, isWorktree := repository.RelationOf(c.dir), repository.HasWorktree(c.dir); relation != c.relation || isWorktree != c.isWorktree {
			t.Errorf("%+v: got %v, %v", c, relation, isWorktree)
		}
	}
}

func TestWhetherADirectoryCanBeTheTopOfOurCheckout(t *testing.T) {
	repository, home := newShop(t)
	for top, want := range map[string]Relation{
		"/shop": Ours, "/clone": Ours, "/removed": Ours,
		"/shop/tax": Unrelated, "/other": Unrelated, "/other/deleted": Unrelated,
		"/shop/deleted": Unknown, "/nowhere": Unknown,
	} {
		if got := repository.RelationOfTop(home+top, "tax.py"); got != want {
			t.Errorf("%s: got %v, want %v", top, got, want)
		}
	}
}

func TestWhoseARemoteIs(t *testing.T) {
	repository, _ := newShop(t)
	for url, want := range map[string]Relation{
		"https://forge.invalid/team/shop": Ours, "ssh://git@forge.invalid/Team/Shop.git/": Ours,
		"https://forge.invalid/ana/shop.git": Unknown, "": Unknown,
		"https://forge.invalid/team/shop-2": Unrelated,
	} {
		if got := repository.RelationOfRemote(url); got != want {
			t.Errorf("%q: got %v, want %v", url, got, want)
		}
	}
}

func TestWhichFileAPathMeans(t *testing.T) {
	repository, home := newShop(t)
	t.Setenv("WSL_DISTRO_NAME", "Debian")
	tax := home + "/shop/tax/tax.py"

	for name, want := range map[string][]string{
		"~/link/tax.py":                {tax},
		"${HOME}/shop/alias.py":        {tax, home + "/shop/alias.py"},
		`\\wsl.localhost\Debian` + tax: {tax},
		`\\wsl$\Ubuntu\a.py`:           {"/wsl$/Ubuntu/a.py"},
		`C:\shop\a.py`:                 {"/mnt/c/shop/a.py"},
	} {
		if got := repository.Resolve(name); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}

	for name, want := range map[string]bool{"/a/tax/tax.py": true, "tax/tax.py": true, "/a/syntax/tax.py": false, "/tax.py": false} {
		if _, got := repository.TopFor(name, "tax/tax.py"); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

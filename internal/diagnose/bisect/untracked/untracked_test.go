package untracked

import (
	"os"
	"path/filepath"
	"testing"

	"provenance/internal/base/files"
	"provenance/internal/testenv"
)

func TestProvide(t *testing.T) {
	checkout, worktree := t.TempDir(), t.TempDir()
	in := filepath.Join
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}

	for _, file := range []string{".env", "node_modules/big/data", "node_modules/@shop/x", "dist/a.js", "target/data"} {
		testenv.WriteFile(t, in(checkout, file), "checkout")
	}
	check(os.Truncate(in(checkout, "node_modules/big/data"), 1<<30))
	check(os.Truncate(in(checkout, "target/data"), 1<<30))
	check(os.Symlink("../../tax", in(checkout, "node_modules/@shop/tax")))
	check(os.Symlink(in(checkout, "tax"), in(checkout, "node_modules/tax")))
	testenv.WriteFile(t, in(checkout, "tax/index.js"), "checkout")
	testenv.WriteFile(t, in(worktree, "tax/index.js"), "worktree")
	// As a setup may have made it.
	check(os.Symlink(in(checkout, "node_modules"), in(worktree, "node_modules")))

	supply := New(checkout, worktree, []string{".env", "node_modules/", "dist/", "target/"})
	check(supply.Provide(true))

	for _, file := range []string{"node_modules/@shop/tax/index.js", "node_modules/tax/index.js"} {
		if content, err := os.ReadFile(in(worktree, file)); string(content) != "worktree" {
			t.Errorf("%s has %q: %v", file, content, err)
		}
	}
	isShared := func(file string) bool { return files.IsSame(in(checkout, file), in(worktree, file)) }
	if !isShared("node_modules/big/data") || isShared(".env") || !files.Exists(in(worktree, ".env")) {
		t.Error("want the large file linked, and the small one copied")
	}
	if files.Exists(in(worktree, "dist")) {
		t.Error("built files were given before they were asked for")
	}

	supply.WithOutputs = true
	check(supply.Provide(false))
	if !files.Exists(in(worktree, "dist/a.js")) || files.Exists(in(worktree, "target")) {
		t.Error("want the small built directory, and no link to the large one")
	}
}

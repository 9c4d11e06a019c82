package git

import (
	"os"
	"path/filepath"
	"testing"

	"provenance/internal/testenv"
)

// No server is asked here.
func TestPublicAddress(t *testing.T) {
	home := testenv.Isolate(t)
	testenv.Git(t, home, "init")
	testenv.Git(t, home, "config", "url.git@forge.invalid:.insteadOf", "short:")

	// The real ssh reads the configuration of the account, whatever HOME is.
	const ssh = "#!/bin/sh\n[ \"$3\" != work ] || echo 'hostname forge.invalid'\n"
	if err := os.WriteFile(filepath.Join(home, "ssh"), []byte(ssh), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", home+string(os.PathListSeparator)+os.Getenv("PATH"))

	setup, err := Repo{Dir: home}.Setup(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for remote, want := range map[string]string{
		"https://dev:made-up@forge.invalid/dev/shop.git": "https://forge.invalid/dev/shop.git",
		"git://forge.invalid/shop":                       "git://forge.invalid/shop",
		"git@forge.invalid:dev/shop.git":                 "https://forge.invalid/dev/shop.git",
		"ssh://git@forge.invalid:2222/dev/shop.git":      "https://forge.invalid/dev/shop.git",
		"ssh://git@[::1]/shop.git":                       "https://[::1]/shop.git",
		"short:dev/shop.git":                             "https://forge.invalid/dev/shop.git",
		"work:dev/shop.git":                              "https://forge.invalid/dev/shop.git",
		"ssh://git@ssh.github.com:443/dev/shop.git":      "https://github.com/dev/shop.git",
		"git@ssh.dev.azure.com:v3/team/sales/shop":       "https://dev.azure.com/team/sales/_git/shop",
		"../shop.git":                                    "",
		"/srv/a:b/shop.git":                              "",
		"file:///srv/shop.git":                           "",
		`C:\shop.git`:                                    "",
		"helper::address":                                "",
	} {
		if got, _, err := setup.PublicAddress(t.Context(), remote); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", remote, got, err, want)
		}
	}
}

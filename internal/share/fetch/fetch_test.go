package fetch

import (
	"fmt"
	"strings"
	"testing"

	"filippo.io/age"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/sharetest"
	"provenance/internal/share/snapshot"
	"provenance/internal/testenv"
)

func TestABadSnapshotIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it pushes many snapshots")
	}

	origin := sharetest.NewOrigin(t)
	reader := sharetest.NewClone(t, origin)
	identity := sharetest.Must(age.GenerateX25519Identity())(t)
	t.Setenv("PROVENANCE_IDENTITY", identity.String())
	bomb := string(sharetest.Must(snapshot.Encrypt(make([]byte, 20<<20), []age.Recipient{identity.Recipient()}))(t))
	changed := func(old, replacement string) string {
		return strings.Replace(sharetest.GoodManifest, old, replacement, 1)
	}

	for _, c := range []struct{ file, content, want string }{
		{snapshot.ManifestName, sharetest.GoodManifest, ""},
		{snapshot.ManifestName, `{"version":2,"root":{"shape":"new"}}`, "a newer release wrote it, in format version 2; this one reads version 1; upgrade provenance"},
		{snapshot.ManifestName, `{"root":"ROOT"}`, "unknown version 0"},
		{snapshot.ManifestName, `{"version":1,`, "manifest.json: "},
		{snapshot.ManifestName, strings.ReplaceAll(sharetest.GoodManifest, "ROOT", "ONE"), "that of another session"},
		{snapshot.ManifestName, changed("MORE", `,{"id":"../../x","parentID":"ROOT"}`), `"../../x" is not a session id`},
		{snapshot.ManifestName, changed("MORE", `,{"id":"ONE","parentID":"TWO"},{"id":"TWO","parentID":"ONE"}`), "form a loop"},
		{snapshot.ManifestName, changed("MORE", `,{"id":"ONE"}`), "not under its root"},
		{snapshot.ManifestName, changed("MORE", `,{"id":"ROOT"}`), "twice"},
		{snapshot.ManifestName, changed("MORE", `,null`), "is null"},
		{snapshot.ManifestName, changed("MORE", strings.Repeat(`,{}`, snapshot.MaxSessions)), "over the limit of 10000"},
		{snapshot.ManifestName, changed("MORE", `,{"id":"ONE","parentID":"ROOT"}`), "it has 2 files, and its manifest lists 3"},
		{snapshot.ManifestName, changed("49", "-1"), "has the size -1"},
		{snapshot.ManifestName, changed("49", "9000000"), "the limit is 8 MiB"},
		{snapshot.ManifestName, changed(`{"size"`, strings.Repeat(`{"size":8000000},`, 200)+`{"size"`), "over the limit of 1024 MiB"},
		{snapshot.ManifestName, changed(`"first":1`, `"first":2`), "starts at step 1"},
		{"hooks/post-checkout", "echo", `"hooks" is not a file that its manifest lists`},
		{"ROOT.session", `{"id":"ONE","agent":"omp"}`, "it describes the session"},
		{"ROOT.session", `{"id":"ROOT","agent":"../omp"}`, "it describes the session"},
		{"ROOT.000001", strings.Repeat(" ", 1<<20), "has 1048576 bytes, and may have 49"},
		{"ROOT.000001", "BOMB", "larger than the 49 bytes"},
		{"ROOT.000001", sharetest.GoodChunk[:40], "it has 40 bytes"},
		{"ROOT.000001", fmt.Sprintf("%-49s", `{"seq":1}`+"\n"+`{"seq":1}`), "step 1 cannot follow step 1"},
	} {
		files := map[string]string{snapshot.ManifestName: sharetest.GoodManifest, "ROOT.session": sharetest.GoodHeader, "ROOT.000001": sharetest.GoodChunk}
		files[c.file] = c.content
		draft := git.Repo{Dir: origin}.Draft("", snapshot.SnapshotSubject)
		for name, content := range files {
			// The bomb goes in last, since its random bytes may spell a placeholder.
			content = strings.Replace(sharetest.Placeholders.Replace(content), "BOMB", bomb, 1)
			sharetest.Must(0, draft.Add(t.Context(), sharetest.Placeholders.Replace(name), []byte(content)))(t)
		}
		testenv.Git(t, origin, "update-ref", snapshot.DefaultPrefix+sharetest.RootID, sharetest.Must(draft.Finish(t.Context()))(t))
		events, err := sharetest.ReadShared(t, reader, Fetcher{Repo: reader}, sharetest.RootID)
		if c.want == "" && (err != nil || len(events) != 1) || c.want != "" && (err == nil || !strings.Contains(err.Error()+"; "+hint.Of(err), c.want)) {
			t.Errorf("%.150q: got %v, want %q", c.content, err, c.want)
		}
	}
}

package share

import (
	"fmt"
	"strings"
	"testing"

	"filippo.io/age"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/testenv"
)

func TestABadSnapshotIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it pushes many snapshots")
	}

	origin := newOrigin(t)
	reader := newClone(t, origin)
	identity := must(age.GenerateX25519Identity())(t)
	t.Setenv("PROVENANCE_IDENTITY", identity.String())
	bomb := string(must(encrypt(make([]byte, 20<<20), []age.Recipient{identity.Recipient()}))(t))
	changed := func(old, replacement string) string { return strings.Replace(goodManifest, old, replacement, 1) }

	for _, c := range []struct{ file, content, want string }{
		{manifestName, goodManifest, ""},
		{manifestName, `{"version":2,"root":{"shape":"new"}}`, "a newer release wrote it, in format version 2; this one reads version 1; upgrade provenance"},
		{manifestName, `{"root":"ROOT"}`, "unknown version 0"},
		{manifestName, `{"version":1,`, "manifest.json: "},
		{manifestName, strings.ReplaceAll(goodManifest, "ROOT", "ONE"), "that of another session"},
		{manifestName, changed("MORE", `,{"id":"../../x","parentID":"ROOT"}`), `"../../x" is not a session id`},
		{manifestName, changed("MORE", `,{"id":"ONE","parentID":"TWO"},{"id":"TWO","parentID":"ONE"}`), "form a loop"},
		{manifestName, changed("MORE", `,{"id":"ONE"}`), "not under its root"},
		{manifestName, changed("MORE", `,{"id":"ROOT"}`), "twice"},
		{manifestName, changed("MORE", `,null`), "is null"},
		{manifestName, changed("MORE", strings.Repeat(`,{}`, maxSessions)), "over the limit of 10000"},
		{manifestName, changed("MORE", `,{"id":"ONE","parentID":"ROOT"}`), "it has 2 files, and its manifest lists 3"},
		{manifestName, changed("49", "-1"), "has the size -1"},
		{manifestName, changed("49", "9000000"), "the limit is 8 MiB"},
		{manifestName, changed(`{"size"`, strings.Repeat(`{"size":8000000},`, 200)+`{"size"`), "over the limit of 1024 MiB"},
		{manifestName, changed(`"first":1`, `"first":2`), "starts at step 1"},
		{"hooks/post-checkout", "echo", `"hooks" is not a file that its manifest lists`},
		{"ROOT.session", `{"id":"ONE","agent":"omp"}`, "it describes the session"},
		{"ROOT.session", `{"id":"ROOT","agent":"../omp"}`, "it describes the session"},
		{"ROOT.000001", strings.Repeat(" ", 1<<20), "has 1048576 bytes, and may have 49"},
		{"ROOT.000001", "BOMB", "larger than the 49 bytes"},
		{"ROOT.000001", goodChunk[:40], "it has 40 bytes"},
		{"ROOT.000001", fmt.Sprintf("%-49s", `{"seq":1}`+"\n"+`{"seq":1}`), "step 1 cannot follow step 1"},
	} {
		files := map[string]string{manifestName: goodManifest, "ROOT.session": goodHeader, "ROOT.000001": goodChunk}
		files[c.file] = c.content
		draft := git.Repo{Dir: origin}.Draft("", snapshotSubject)
		for name, content := range files {
			// The bomb goes in last, since its random bytes may spell a placeholder.
			content = strings.Replace(placeholders.Replace(content), "BOMB", bomb, 1)
			must(0, draft.Add(t.Context(), placeholders.Replace(name), []byte(content)))(t)
		}
		testenv.Git(t, origin, "update-ref", defaultPrefix+rootID, must(draft.Finish(t.Context()))(t))
		events, err := readShared(t, reader, Fetcher{Repo: reader}, rootID)
		if c.want == "" && (err != nil || len(events) != 1) || c.want != "" && (err == nil || !strings.Contains(err.Error()+"; "+hint.Of(err), c.want)) {
			t.Errorf("%.150q: got %v, want %q", c.content, err, c.want)
		}
	}
}

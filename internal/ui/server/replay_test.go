package server

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/internal/testenv"
	"provenance/sessionstore"
)

// exchange is a request to the real opencode 2.2.5, with its answer. Next is the decoded cursor.
type exchange struct {
	Get    string
	Status int
	Titles []string
	Next   string
	Body   struct {
		Tag  string `json:"_tag"`
		Kind string
	}
}

// onPurpose has our titles for the requests that we answer in another way than opencode.
var onPurpose = map[string][]string{
	"parentID=bogus":                    {}, // an id need not start with "ses"
	"search=t_e":                        {}, // _ and % are plain characters
	"search=%25&limit=2":                {"archived 100%"},
	"directory=/home/dev/shop/&limit=1": {"child 59"},
	"workspace=wrk_none&limit=1":        {},

	"archived=true&limit=9": {
		"child 59", "child 58", "child 57", "child 56", "child 55", "child 54", "child 53", "child 52", "child 51",
	},
	"parentID=null&archived=false&limit=9": {
		"root", "tie a", "tie b", "tie c", "archived 100%", "stale root",
	},
}

func TestReplayOfOpencode(t *testing.T) {
	home := testenv.Isolate(t)
	recording, err := os.ReadFile(filepath.Join(testenv.Testdata(), "stores/opencode/list-2.2.5.jsonl"))
	if err != nil {
		t.Fatal(err)
	}

	lines := slices.Collect(strings.Lines(string(recording)))
	ids := loadRows(t, filepath.Join(home, ".local/share/opencode/opencode.db"), lines[0])
	testenv.Git(t, home, "init", "shop")
	backend := newBackend(t, home)

	differing := 0
	for _, line := range lines[1:] {
		want := decode[exchange](t, line)
		if titles, differs := onPurpose[strings.TrimPrefix(want.Get, "/api/session?")]; differs {
			want = exchange{Get: want.Get, Status: http.StatusOK, Titles: titles}
			differing++
		}

		request := newRequest(want.Get)
		if want.Status == http.StatusUnauthorized {
			request.Header.Del("Authorization")
		}
		response := backend.answer(request)

		failure := decode[apiError](t, response.Body.String())
		if response.Code != want.Status || failure.Tag != want.Body.Tag || failure.Kind != want.Body.Kind {
			t.Errorf("%s: got %d %s, want %d %+v", want.Get, response.Code, response.Body, want.Status, want.Body)
		}

		page := decode[sessionstore.Page](t, response.Body.String())
		isTitled := func(got sessionstore.Session, title string) bool {
			return got.ID == ids[title] && got.Title == title
		}
		if !slices.EqualFunc(page.Data, want.Titles, isTitled) {
			t.Errorf("%s: got %+v, want %q", want.Get, page.Data, want.Titles)
		}
		if want.Next == "" {
			continue
		}

		// Our cursor is theirs, but where nothing lies beyond it.
		theirs := base64.RawURLEncoding.EncodeToString([]byte(want.Next))
		beyond := decode[sessionstore.Page](t, backend.answer(newRequest("/api/session?cursor="+theirs)).Body.String())
		ours := page.Cursor.Next
		if (ours == nil) != (len(beyond.Data) == 0) || (ours != nil && *ours != theirs) {
			t.Errorf("%s: %d sessions lie beyond %s, and the answer is %s",
				want.Get, len(beyond.Data), theirs, response.Body)
		}
	}

	if differing != len(onPurpose) {
		t.Errorf("%d of the %d differences are in the recording", differing, len(onPurpose))
	}
}

// loadRows makes an opencode database with the recording's sessions, and returns their ids by title.
func loadRows(t *testing.T, database, line string) map[string]string {
	type row struct {
		ID, ParentID, Title        string
		Created, Updated, Archived int64
	}

	ids := map[string]string{}
	var statements strings.Builder
	statements.WriteString("DELETE FROM session_message; DELETE FROM session_v2;")
	for _, r := range decode[struct{ Rows []row }](t, line).Rows {
		ids[r.Title] = r.ID
		fmt.Fprintf(&statements, `INSERT INTO session_v2
			(id, parent_id, title, time_created, time_updated, time_archived, project_id, slug, directory, version)
			VALUES ('%s', nullif('%s', ''), '%s', %d, %d, nullif(%d, 0), 'shop', 'slug', '/home/dev/shop', '2.2.5');`,
			r.ID, r.ParentID, r.Title, r.Created, r.Updated, r.Archived)
	}

	if err := testenv.LoadDatabase("opencode/v2/opencode.sql", database, "/home/dev"); err != nil {
		t.Fatal(err)
	}
	if err := testenv.ExecSQL(database, statements.String()); err != nil {
		t.Fatal(err)
	}
	return ids
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

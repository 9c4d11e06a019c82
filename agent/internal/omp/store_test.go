package omp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"provenance/agent/internal/spec"
	"provenance/internal/testenv"
	"provenance/sessionstore"
)

const (
	rootID   = "01a2ae1d-6404-76c4-9a27-6ffddc70e8a0"
	rootName = "2026-12-25T16-51-31-460Z_" + rootID
	otherID  = "01a2ae1d-66e5-73d8-a75f-0077243edf7a"
)

func header(id string) string {
	const rest = `"timestamp":"2026-12-25T16:51:31.460Z","cwd":"/src/shop"}` + "\n"
	return `{"type":"session","version":3,"id":"` + id + `",` + rest
}

func openStore(t *testing.T, warn func(error), extraStores ...string) *sessionstore.Store {
	t.Helper()
	if warn == nil {
		warn = func(err error) { t.Error(err) }
	}

	sources := []sessionstore.Source{New(extraStores), NewPi()}
	store, err := sessionstore.Open(sessionstore.Options{Sources: sources, Warn: warn})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func allSessions(t *testing.T, store *sessionstore.Store) []sessionstore.Session {
	t.Helper()
	if err := store.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	page, err := store.List(t.Context(), sessionstore.Query{})
	if err != nil {
		t.Fatal(err)
	}
	return page.Data
}

// expected is what a recording's expected.json says of a session.
type expected struct{ ID, File, Kind, Name, Parent, Root, Title string }

func expectedIn(t *testing.T, dir string) []expected {
	t.Helper()
	var truth struct{ Sessions []expected }
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err == nil {
		err = json.Unmarshal(data, &truth)
	}
	if err != nil {
		t.Fatal(err)
	}
	return truth.Sessions
}

func (want expected) matches(got sessionstore.Session) bool {
	if want.Kind == "advisor" {
		want.Name = "__advisor"
	}

	isPlaced := got.ID == want.ID && got.ParentID == want.Parent && got.RootID == want.Root
	isTitled := got.Title != "" && (want.Title == "" || got.Title == want.Title)
	return isPlaced && isTitled && got.Name == want.Name && got.Time.Updated > got.Time.Created
}

func TestRecordedSessionsGetTheirParentAndRoot(t *testing.T) {
	for recording, agent := range map[string]string{"omp-17": "omp", "omp-18": "omp", "pi": "pi"} {
		t.Run(recording, func(t *testing.T) {
			home := testenv.Isolate(t)
			dir := filepath.Join(home, "."+agent, "agent")
			if err := testenv.CopyStore(recording, dir, home); err != nil {
				t.Fatal(err)
			}

			listed := map[string]sessionstore.Session{}
			for _, session := range allSessions(t, openStore(t, nil)) {
				listed[session.Transcript] = session
			}

			for _, want := range expectedIn(t, dir) {
				if want.Kind == "subagent-copy" {
					continue // a fork's copy must not be listed
				}

				path := filepath.Join(dir, want.File)
				if got := listed[path]; got.Agent != agent || !want.matches(got) {
					t.Errorf("got %+v\nwant %+v", got, want)
				}
				delete(listed, path)
			}
			if len(listed) > 0 {
				t.Errorf("also listed: %v", listed)
			}
		})
	}
}

func TestEveryStoreIsFound(t *testing.T) {
	for name, c := range map[string]struct{ variable, dir string }{
		"default":        {"", ".omp/agent/sessions/-any-slug"},
		"archive":        {"", ".omp/agent/archive/sessions/-shop"},
		"profile":        {"", ".omp/profiles/team/agent/sessions/-shop"},
		"config dir":     {"PI_CONFIG_DIR=.alt", ".alt/agent/sessions/-shop"},
		"agent dir":      {"PI_CODING_AGENT_DIR=~/alt", "alt/sessions/-shop"},
		"flat":           {"PI_CODING_AGENT_SESSION_DIR=~/flat", "flat"},
		"XDG":            {"XDG_DATA_HOME=~/xdg", "xdg/omp/sessions/-shop"},
		"XDG profile":    {"XDG_DATA_HOME=~/xdg", "xdg/omp/profiles/team/sessions/-shop"},
		"pointer":        {"", "pointed at"},
		"extra, flat":    {"", "extra/один"},
		"extra, a home":  {"", "extra/two/sessions/-shop"},
		"symbolic link":  {"", "linked/-shop"},
		"a linked slug":  {"", "slug"},
		"pi's own store": {"", ".pi/agent/sessions/--shop--"},
	} {
		t.Run(name, func(t *testing.T) {
			home := testenv.Isolate(t)
			if variable, value, ok := strings.Cut(strings.ReplaceAll(c.variable, "~", home), "="); ok {
				t.Setenv(variable, value)
			}
			testenv.WriteFile(t, filepath.Join(home, c.dir, rootName+".jsonl"), header(rootID))
			testenv.WriteFile(t, filepath.Join(home, c.dir, rootName, "Alpha.jsonl"), header(otherID))
			testenv.WriteFile(t, filepath.Join(home, c.dir, rootName, "data.jsonl"), `{"rows":1}`+"\n")

			pointer := filepath.Join(home, ".omp/agent/custom-session-files/1")
			testenv.WriteFile(t, pointer, filepath.Join(home, "pointed at", rootName+".jsonl"))
			for link, target := range map[string]string{
				".omp/profiles/p/agent/sessions": "linked",
				".omp/agent/sessions/-linked":    "slug",
				".omp/agent/sessions/-loop":      ".omp",
			} {
				link = filepath.Join(home, link)
				target = filepath.Join(home, target)
				if os.MkdirAll(filepath.Dir(link), 0o755) != nil || os.Symlink(target, link) != nil {
					t.Fatal("link", link)
				}
			}

			extra := []string{filepath.Join(home, "extra/один"), filepath.Join(home, "extra/two")}
			if sessions := allSessions(t, openStore(t, nil, extra...)); len(sessions) != 2 {
				t.Errorf("a scan finds %+v", sessions)
			}
			found := 0
			for _, agent := range []spec.Agent{New(extra), NewPi()} {
				entries, err := agent.Tree(t.Context(), rootID, "/moved/since.jsonl")
				if found += len(entries); err != nil {
					t.Error(err)
				}
			}
			if found != 3 {
				t.Errorf("a search by id finds %d files, want 3", found)
			}
		})
	}
}

func TestIdentify(t *testing.T) {
	home := testenv.Isolate(t)
	testenv.WriteFile(t, filepath.Join(home, "named.jsonl"), `{"type":"title","title":""}`+"\n"+header(rootID))
	testenv.WriteFile(t, filepath.Join(home, "named/Alpha.jsonl"), header(otherID))
	testenv.WriteFile(t, filepath.Join(home, "bad-id.jsonl"), header(""))
	for path, want := range map[string]string{
		"/no/such/" + rootName + ".jsonl":                                  rootID,
		"/no/such/" + rootName + "/Alpha.jsonl":                            rootID,
		"/no/such/" + rootName + "/Beta/Beta.Gamma.jsonl":                  rootID,
		"relative/" + strings.ToUpper(rootName) + ".jsonl":                 rootID,
		"/2026-01-01T00-00-00-000Z_" + otherID + "/" + rootName + ".jsonl": rootID,
		filepath.Join(home, "named.jsonl"):                                 rootID,
		filepath.Join(home, "named/Alpha.jsonl"):                           rootID,
		filepath.Join(home, "bad-id.jsonl"):                                "",
		"/no/such/Alpha_" + otherID + ".jsonl":                             "",
		"/no/such/2026-12-25T16-51-31-460Z_.jsonl":                         "",
		home: "",
	} {
		t.Setenv("OMP_SESSION_FILE", path)
		if got, marked := New(nil).Identify(t.Context()); got != want || !marked {
			t.Errorf("%s: got %q, %v, want %q", path, got, marked, want)
		}
	}

	t.Setenv("OMP_SESSION_FILE", "")
	t.Setenv("PI_SESSION_FILE", "/no/such/"+rootName+".jsonl")
	for piMarker, want := range map[string][2]string{"": {rootID, ""}, "true": {"", rootID}} {
		t.Setenv("PI_CODING_AGENT", piMarker)
		omp, _ := New(nil).Identify(t.Context())
		pi, _ := NewPi().Identify(t.Context())
		if [2]string{omp, pi} != want {
			t.Errorf("PI_CODING_AGENT=%s: omp %q, pi %q", piMarker, omp, pi)
		}
	}
}

func TestPiIsToldFromOmpInASharedStore(t *testing.T) {
	testenv.Isolate(t)
	for _, session := range allSessions(t, openStore(t, nil, filepath.Join(testenv.Testdata(), "stores", "pi"))) {
		if session.Agent != "pi" {
			t.Errorf("got %+v", session)
		}
	}
}

func TestAnUnreadableFileIsOneWarning(t *testing.T) {
	sessions := filepath.Join(testenv.Isolate(t), ".omp/agent/sessions/-shop")
	testenv.WriteFile(t, filepath.Join(sessions, rootName+".jsonl"), header(rootID))
	testenv.WriteFile(t, filepath.Join(sessions, "empty.jsonl"), "")
	testenv.WriteFile(t, filepath.Join(sessions, "torn.jsonl"), "{\"type\":\"sess\x00\x00\n{}\n")
	var warnings []string
	listed := allSessions(t, openStore(t, func(err error) { warnings = append(warnings, err.Error()) }))
	if len(listed) != 1 || len(warnings) != 1 || !strings.Contains(warnings[0], "torn.jsonl:1: ") {
		t.Errorf("listed %v with warnings %q", listed, warnings)
	}
}

package agent

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"provenance/agent/internal/agenttest"
	"provenance/internal/testenv"
	"provenance/transcript"
)

// recording is a directory in testdata/stores, and where under the home its agent keeps it.
type recording struct{ agent, name, store string }

var treeRecordings = []recording{
	{"opencode", "opencode/v1", ".local/share/opencode"},
	{"opencode", "opencode/v2", ".local/share/opencode"},
	{"opencode", "opencode/upgraded", ".local/share/opencode"},
	{"claude-code", "claude-code", ".claude"},
	{"codex", "codex/tree", ".codex"},
	{"codex", "codex/archived-v2", ".codex"},
}

// place puts the recording in dir.
func (r recording) place(t *testing.T, dir string) {
	t.Helper()
	err := testenv.CopyStore(r.name, dir, "/home/dev")
	if err == nil && r.agent == "opencode" {
		err = testenv.LoadDatabase(r.name+"/opencode.sql", filepath.Join(dir, "opencode.db"), "/home/dev")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (r recording) open(extraStores ...string) Agent {
	agents := All(extraStores...)
	return agents[slices.IndexFunc(agents, func(a Agent) bool { return a.Name() == r.agent })]
}

type recordedTruth struct {
	Sessions []struct{ ID, Parent, Root string }
	Commits  []struct {
		SHA, Session, Root string
		Environment        map[string]string `json:"hook_env"`
	}
}

func (r recording) truth(t *testing.T) (truth recordedTruth) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(testenv.Testdata(), "stores", r.name, "expected.json"))
	if err == nil {
		err = json.Unmarshal(content, &truth)
	}
	if err != nil {
		t.Fatal(err)
	}
	return truth
}

func eachTreeRecording(t *testing.T, test func(t *testing.T, r recording, store string)) {
	for _, r := range treeRecordings {
		t.Run(r.name, func(t *testing.T) {
			store := filepath.Join(testenv.Isolate(t), r.store)
			r.place(t, store)
			test(t, r, store)
		})
	}
}

func TestEverySessionHasItsParentRootAndTree(t *testing.T) {
	eachTreeRecording(t, func(t *testing.T, r recording, _ string) {
		agent, want := r.open(), r.truth(t).Sessions
		sessions := agenttest.ReadAll(t, agent)
		if len(sessions) != len(want) {
			t.Errorf("got %d sessions, want %d", len(sessions), len(want))
		}
		trees := map[string][]string{}
		for _, want := range want {
			got := sessions[want.ID]
			if got.ParentID != want.Parent || got.RootID != want.Root || got.Title == "" || (got.Name != "") != (want.Parent != "") {
				t.Errorf("got %+v, want %+v with a title, and a name if it is a subagent", got.Session, want)
			}
			trees[want.Root] = append(trees[want.Root], got.Locator)
		}
		versions := map[string]string{}
		for entry := range agent.Scan(t.Context()) {
			versions[entry.Locator] = entry.Version
		}
		for root, want := range trees {
			for _, lastLocator := range []string{sessions[root].Locator, "", "/moved/away.jsonl"} {
				entries, err := agent.Tree(t.Context(), root, lastLocator)
				var got []string
				for _, entry := range entries {
					if got = append(got, entry.Locator); entry.Version != versions[entry.Locator] {
						t.Errorf("Tree and Scan give %s different versions", entry.Locator)
					}
				}
				slices.Sort(got)
				if slices.Sort(want); err != nil || !slices.Equal(got, want) {
					t.Errorf("Tree(%s, %q) = %q, %v; want %q", root, lastLocator, got, err, want)
				}
			}
		}
	})
}

func TestEveryCommitHasItsRootAndOneOriginalCall(t *testing.T) {
	eachTreeRecording(t, func(t *testing.T, r recording, _ string) {
		sessions := agenttest.ReadAll(t, r.open())
		for _, commit := range r.truth(t).Commits {
			for name, value := range commit.Environment {
				t.Setenv(name, value)
			}
			for _, agent := range All() {
				if root, marked := agent.Identify(t.Context()); marked != (agent.Name() == r.agent) || marked && root != commit.Root {
					t.Errorf("%s identifies %v as %q, %v", agent.Name(), commit.Environment, root, marked)
				}
			}
			var makers []string
			for id, session := range sessions {
				for _, call := range session.Events {
					if call.Copied || !strings.Contains(call.Command, "git commit") || !strings.Contains(call.Output, commit.SHA[:7]) {
						continue
					}
					makers = append(makers, id)
					inOrder := slices.IsSorted([]int64{session.Time.Created, call.Time, call.EndTime, session.Time.Updated})
					if !inOrder || call.CallID == "" || call.Model == "" || call.Directory != "/home/dev/shop" {
						t.Errorf("%+v does not fit %+v", call, session.Session)
					}
				}
			}
			if !slices.Equal(makers, []string{commit.Session}) {
				t.Errorf("%s was made by %q, want %s", commit.SHA, makers, commit.Session)
			}
		}
	})
}

// portable leaves out where a session's file is.
func portable(sessions map[string]agenttest.Session) map[string]agenttest.Session {
	for id, session := range sessions {
		session.Locator, session.Transcript = "", ""
		sessions[id] = session
	}
	return sessions
}

func TestAnExtraStoreMayBeALinkWithAnyName(t *testing.T) {
	eachTreeRecording(t, func(t *testing.T, r recording, store string) {
		want := portable(agenttest.ReadAll(t, r.open()))
		moved, link := filepath.Join(t.TempDir(), "мои сеансы #1 [100%?]"), filepath.Join(t.TempDir(), "会话 link")
		if err := os.Rename(store, moved); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(moved, link); err != nil {
			t.Fatal(err)
		}
		if got := portable(agenttest.ReadAll(t, r.open(link))); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func rewriteTranscripts(t *testing.T, store string, rewrite func([]byte) []byte) {
	t.Helper()
	err := filepath.WalkDir(store, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" && filepath.Ext(path) != ".json" {
			return err
		}
		content, err := os.ReadFile(path)
		testenv.WriteFile(t, path, string(rewrite(content)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestUntidyFilesReadLikeCleanOnes(t *testing.T) {
	replace := func(old, replacement string) func([]byte) []byte {
		return func(content []byte) []byte { return bytes.ReplaceAll(content, []byte(old), []byte(replacement)) }
	}
	idField := regexp.MustCompile(`(?:[iI]d)":"(?:[0-9a-f-]{36}|a[0-9a-f]{16})"`)
	forms := map[string]func([]byte) []byte{
		"CRLF":             replace("\n", "\r\n"),
		"blank lines":      replace("\n", "\n\n \t\n"),
		"lone surrogates":  replace(`"cwd":`, `"note":"\ud83d","cwd":`),
		"null fields":      replace(`"cwd":`, `"isMeta":null,"output":null,"item":null,"attachment":null,"cwd":`),
		"byte order mark":  func(content []byte) []byte { return append([]byte("\uFEFF"), content...) },
		"no final newline": bytes.TrimSpace,
		"upper-case ids": func(content []byte) []byte {
			return idField.ReplaceAllFunc(content, func(field []byte) []byte { return slices.Concat(field[:2], bytes.ToUpper(field[2:])) })
		},
	}
	for _, r := range treeRecordings[3:] {
		for form, rewrite := range forms {
			t.Run(r.name+"/"+form, func(t *testing.T) {
				store := filepath.Join(testenv.Isolate(t), r.store)
				r.place(t, store)
				want := agenttest.ReadAll(t, r.open())
				rewriteTranscripts(t, store, rewrite)
				if got := agenttest.ReadAll(t, r.open()); !reflect.DeepEqual(got, want) {
					t.Errorf("got %+v, want %+v", got, want)
				}
			})
		}
	}
}

func TestGrowthKeepsSeqAndABrokenLineIsNamed(t *testing.T) {
	for _, r := range treeRecordings[3:5] {
		t.Run(r.name, func(t *testing.T) {
			r.place(t, filepath.Join(testenv.Isolate(t), r.store))
			agent := r.open()
			whole := agenttest.ReadAll(t, agent)[r.truth(t).Sessions[0].ID]
			content, err := os.ReadFile(whole.Locator)
			if err != nil {
				t.Fatal(err)
			}
			for size := 0; size < len(content); size += 499 {
				testenv.WriteFile(t, whole.Locator, string(content[:size]))
				part, _ := agenttest.Read(t, agent, whole.Locator) // the shortest are not sessions yet
				for i, event := range part.Events {
					if want := whole.Events[i]; event.Seq != want.Seq || event.CallID != want.CallID || event.Text != want.Text {
						t.Fatalf("after %d bytes: got %+v, want %+v", size, event, want)
					}
				}
			}
			lines := strings.Split(string(content), "\n")
			lines[11] = lines[11][:40]
			testenv.WriteFile(t, whole.Locator, strings.Join(lines, "\n"))
			broken, err := agenttest.Read(t, agent, whole.Locator)
			at := slices.IndexFunc(broken.Events, transcript.Event.Unreadable)
			if err != nil || at < 0 || !strings.Contains(broken.Events[at].Text, whole.Locator+":12: ") || len(broken.Events) != len(whole.Events)+1 {
				t.Errorf("got %v and:\n%s", err, agenttest.Outline(broken.Events))
			}
		})
	}
}

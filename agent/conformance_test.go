package agent

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"provenance/agent/internal/agenttest"
	"provenance/internal/testenv"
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
	{"copilot", "copilot", ".copilot"},
	{"qwen", "qwen", ".qwen"},
	{"kilo", "kilo", ".local/share/kilo"},
	{"gemini", "gemini", ".gemini"},
}

func (r recording) isDatabase() bool { return r.agent == "opencode" || r.agent == "kilo" }

// fileRecordings are those of the agents that keep transcripts in files.
func fileRecordings() []recording {
	return slices.DeleteFunc(slices.Clone(treeRecordings), recording.isDatabase)
}

// plainRecordings are those whose first root is a file that is not compressed.
func plainRecordings() []recording {
	return slices.DeleteFunc(fileRecordings(), func(r recording) bool { return r.name == "codex/archived-v2" })
}

// place puts the recording in dir.
func (r recording) place(t *testing.T, dir string) {
	t.Helper()
	err := testenv.CopyStore(r.name, dir, "/home/dev")
	if err == nil && r.isDatabase() {
		err = testenv.LoadDatabase(r.name+"/"+r.agent+".sql", filepath.Join(dir, r.agent+".db"), "/home/dev")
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
		// Stamped is what the environment alone gives, where that is not the root.
		Stamped *string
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
			want := *cmp.Or(commit.Stamped, &commit.Root)
			for _, agent := range All() {
				isMaker := agent.Name() == r.agent && want != ""
				if root, marked := agent.Identify(t.Context()); marked != isMaker || (marked && root != want) {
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

func TestNoOtherAgentClaimsAnExtraStore(t *testing.T) {
	eachTreeRecording(t, func(t *testing.T, r recording, store string) {
		for _, other := range All(append(r.open().Stores(), store)...) {
			if other.Name() == r.agent {
				continue
			}
			if sessions := agenttest.ReadAll(t, other); len(sessions) > 0 {
				t.Errorf("%s lists %d of them as its own", other.Name(), len(sessions))
			}
		}
	})
}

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
	"provenance/sessionstore"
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

// inNewHome puts the recording where its agent would, and returns that directory.
func (r recording) inNewHome(t *testing.T) string {
	t.Helper()
	store := filepath.Join(testenv.Isolate(t), r.store)

	err := testenv.CopyStore(r.name, store, "/home/dev")
	if err == nil && r.isDatabase() {
		err = testenv.LoadDatabase(r.name+"/"+r.agent+".sql", filepath.Join(store, r.agent+".db"), "/home/dev")
	}
	if err != nil {
		t.Fatal(err)
	}
	return store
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
		t.Run(r.name, func(t *testing.T) { test(t, r, r.inNewHome(t)) })
	}
}

func TestEverySessionHasItsParentAndRoot(t *testing.T) {
	eachTreeRecording(t, func(t *testing.T, r recording, _ string) {
		sessions := agenttest.ReadAll(t, r.open())
		truth := r.truth(t).Sessions
		if len(sessions) != len(truth) {
			t.Errorf("got %d sessions, want %d", len(sessions), len(truth))
		}

		for _, want := range truth {
			got := sessions[want.ID]
			if got.ParentID != want.Parent || got.RootID != want.Root {
				t.Errorf("got %+v, want %+v", got.Session, want)
			}

			isSubagent := want.Parent != ""
			if hasName := got.Name != ""; got.Title == "" || hasName != isSubagent {
				t.Errorf("got %+v, want a title, and a name only for a subagent", got.Session)
			}
		}
	})
}

func TestTreeGivesARootsEntriesAsScanDoes(t *testing.T) {
	byLocator := func(a, b sessionstore.Entry) int { return cmp.Compare(a.Locator, b.Locator) }

	eachTreeRecording(t, func(t *testing.T, r recording, _ string) {
		agent := r.open()
		sessions := agenttest.ReadAll(t, agent)

		scanned := map[string]sessionstore.Entry{}
		for entry := range agent.Scan(t.Context()) {
			scanned[entry.Locator] = entry
		}
		trees := map[string][]sessionstore.Entry{}
		for _, session := range r.truth(t).Sessions {
			trees[session.Root] = append(trees[session.Root], scanned[sessions[session.ID].Locator])
		}

		for root, want := range trees {
			slices.SortFunc(want, byLocator)
			for _, lastLocator := range []string{sessions[root].Locator, "", "/moved/away.jsonl"} {
				got, err := agent.Tree(t.Context(), root, lastLocator)
				slices.SortFunc(got, byLocator)
				if err != nil || !slices.Equal(got, want) {
					t.Errorf("Tree(%s, %q) = %v, %v; want %v", root, lastLocator, got, err, want)
				}
			}
		}
	})
}

func TestOnlyItsOwnAgentIdentifiesACommit(t *testing.T) {
	eachTreeRecording(t, func(t *testing.T, r recording, _ string) {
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
		}
	})
}

func TestEveryCommitHasOneOriginalCall(t *testing.T) {
	eachTreeRecording(t, func(t *testing.T, r recording, _ string) {
		sessions := agenttest.ReadAll(t, r.open())
		for _, commit := range r.truth(t).Commits {
			var makers []string
			for id, session := range sessions {
				for _, call := range session.Events {
					if makes(call, commit.SHA) {
						makers = append(makers, id)
						wantCompleteCall(t, call, session.Session)
					}
				}
			}

			if !slices.Equal(makers, []string{commit.Session}) {
				t.Errorf("%s was made by %q, want %s", commit.SHA, makers, commit.Session)
			}
		}
	})
}

func makes(call transcript.Event, sha string) bool {
	return !call.Copied && strings.Contains(call.Command, "git commit") && strings.Contains(call.Output, sha[:7])
}

func wantCompleteCall(t *testing.T, call transcript.Event, session sessionstore.Session) {
	t.Helper()
	inOrder := slices.IsSorted([]int64{session.Time.Created, call.Time, call.EndTime, session.Time.Updated})
	if !inOrder || call.CallID == "" || call.Model == "" || call.Directory != "/home/dev/shop" {
		t.Errorf("%+v does not fit %+v", call, session)
	}
}

// portable leaves out where a session's file is.
func portable(sessions map[string]agenttest.Session) map[string]agenttest.Session {
	for id, session := range sessions {
		session.Locator = ""
		session.Transcript = ""
		sessions[id] = session
	}
	return sessions
}

func TestAnExtraStoreMayBeALinkWithAnyName(t *testing.T) {
	eachTreeRecording(t, func(t *testing.T, r recording, store string) {
		want := portable(agenttest.ReadAll(t, r.open()))

		moved := filepath.Join(t.TempDir(), "мои сеансы #1 [100%?]")
		link := filepath.Join(t.TempDir(), "会话 link")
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

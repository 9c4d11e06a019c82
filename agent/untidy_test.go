package agent

import (
	"fmt"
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

func rewriteTranscripts(t *testing.T, store string, rewrite func(string) string) {
	t.Helper()
	err := filepath.WalkDir(store, func(path string, _ fs.DirEntry, err error) error {
		if extension := filepath.Ext(path); err != nil || (extension != ".jsonl" && extension != ".json") {
			return err
		}

		content, err := os.ReadFile(path)
		testenv.WriteFile(t, path, rewrite(string(content)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestUntidyFilesReadLikeCleanOnes(t *testing.T) {
	replace := func(pattern, replacement string) func(string) string {
		return func(content string) string { return regexp.MustCompile(pattern).ReplaceAllString(content, replacement) }
	}
	idField := regexp.MustCompile(`[iI]d":"(?:[0-9a-f-]{36}|a[0-9a-f]{16})"`)
	upperCaseID := func(field string) string { return field[:2] + strings.ToUpper(field[2:]) }

	forms := map[string]func(string) string{
		"CRLF":                 replace("\n", "\r\n"),
		"blank lines":          replace("\n", "\n\n \t\n"),
		"lone surrogates":      replace(`"cwd":`, `"note":"\ud83d","cwd":`),
		"null fields":          replace(`"cwd":`, `"isMeta":null,"output":null,"item":null,"attachment":null,"cwd":`),
		"byte order mark":      replace(`^`, "\uFEFF"),
		"no final newline":     strings.TrimSpace,
		"upper-case ids":       func(content string) string { return idField.ReplaceAllStringFunc(content, upperCaseID) },
		"times with a space":   replace(`("timestamp":"[\d-]{10})T`, "$1 "),
		"times with an offset": replace(`("timestamp":"[\dT:.-]+)Z`, "$1+0000"),
	}
	for _, r := range fileRecordings() {
		for form, rewrite := range forms {
			t.Run(r.name+"/"+form, func(t *testing.T) {
				store := r.inNewHome(t)
				want := agenttest.ReadAll(t, r.open())

				rewriteTranscripts(t, store, rewrite)
				r.wantSessions(t, want)
			})
		}
	}
}

// editableRoot is the first root of a recording, as it was recorded.
type editableRoot struct {
	agenttest.Session
	agent   Agent
	content string
}

func eachEditableRoot(t *testing.T, test func(*testing.T, editableRoot)) {
	for _, r := range plainRecordings() {
		t.Run(r.name, func(t *testing.T) {
			r.inNewHome(t)
			agent := r.open()
			root := agenttest.ReadAll(t, agent)[r.truth(t).Sessions[0].ID]

			content, err := os.ReadFile(root.Locator)
			if err != nil {
				t.Fatal(err)
			}
			test(t, editableRoot{Session: root, agent: agent, content: string(content)})
		})
	}
}

// line counts from 1.
func (root editableRoot) line(number int64) string {
	return strings.Split(root.content, "\n")[number-1]
}

// eventsWithLine reads the root with another text in the place of one line.
func (root editableRoot) eventsWithLine(t *testing.T, number int64, text string) []transcript.Event {
	t.Helper()
	lines := strings.Split(root.content, "\n")
	lines[number-1] = text
	testenv.WriteFile(t, root.Locator, strings.Join(lines, "\n"))

	session, err := agenttest.Read(t, root.agent, root.Locator)
	if err != nil {
		t.Fatalf("%s gives %v", text, err)
	}
	return session.Events
}

// namesDamage reports whether an event is the note about a line that cannot be read.
func (root editableRoot) namesDamage(event transcript.Event, line int64) bool {
	return event.Unreadable() && strings.HasPrefix(event.Text, fmt.Sprintf("%s:%d: ", root.Locator, line))
}

func TestGrowthKeepsSeq(t *testing.T) {
	eachEditableRoot(t, func(t *testing.T, root editableRoot) {
		for size := 0; size < len(root.content); size += 499 {
			testenv.WriteFile(t, root.Locator, root.content[:size])
			part, _ := agenttest.Read(t, root.agent, root.Locator) // the shortest are not sessions yet

			for i, got := range part.Events {
				want := root.Events[i]
				if got.Seq != want.Seq || got.CallID != want.CallID || got.Text != want.Text {
					t.Fatalf("after %d bytes: got %+v, want %+v", size, got, want)
				}
			}
		}
	})
}

func TestABrokenLineIsNamed(t *testing.T) {
	eachEditableRoot(t, func(t *testing.T, root editableRoot) {
		const broken = 12
		events := root.eventsWithLine(t, broken, root.line(broken)[:40])

		isNamed := slices.ContainsFunc(events, func(e transcript.Event) bool { return root.namesDamage(e, broken) })
		if !isNamed || len(events) != len(root.Events)+1 {
			t.Errorf("got:\n%s", agenttest.Outline(events))
		}
	})
}

func TestAMissingFieldLosesNoEventSilently(t *testing.T) {
	const names = "type|role|timestamp|cwd|id|call_id|name|input|arguments|message|payload|content"
	field := regexp.MustCompile(`"(?:` + names + `)":`)

	eachEditableRoot(t, func(t *testing.T, root editableRoot) {
		// In these recordings, the seq of the prompt and of the first call is the number of its line.
		for _, want := range root.Events[:2] {
			accountsForIt := func(e transcript.Event) bool {
				return e.Seq == want.Seq && (e.Kind == want.Kind || root.namesDamage(e, want.Seq))
			}

			line := root.line(want.Seq)
			for _, at := range field.FindAllStringIndex(line, -1) {
				renamed := line[:at[0]] + `"was":` + line[at[1]:]
				null := line[:at[1]] + `null,"was":` + line[at[1]:]

				for _, text := range []string{renamed, null} {
					if events := root.eventsWithLine(t, want.Seq, text); !slices.ContainsFunc(events, accountsForIt) {
						t.Errorf("%s gives:\n%s", text, agenttest.Outline(events))
					}
				}
			}
		}
	})
}

func TestFileNamesInUpperCase(t *testing.T) {
	id := regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|a[0-9a-f]{16}`)
	for _, r := range fileRecordings() {
		t.Run(r.name, func(t *testing.T) {
			store := r.inNewHome(t)
			want := portable(agenttest.ReadAll(t, r.open()))

			// A directory is renamed after what is in it.
			var paths []string
			err := filepath.WalkDir(store, func(path string, _ fs.DirEntry, err error) error {
				paths = append(paths, path)
				return err
			})
			for _, path := range slices.Backward(paths) {
				if dir, name := filepath.Split(path); err == nil && id.MatchString(name) {
					err = os.Rename(path, dir+id.ReplaceAllStringFunc(name, strings.ToUpper))
				}
			}

			if got := portable(agenttest.ReadAll(t, r.open())); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, %v; want %+v", got, err, want)
			}
			if tree, err := r.open().Tree(t.Context(), r.truth(t).Sessions[0].ID, ""); err != nil || len(tree) < 3 {
				t.Errorf("the tree is %v, %v", tree, err)
			}
		})
	}
}

func TestUntidyRowsReadLikeCleanOnes(t *testing.T) {
	forms := map[string]string{
		"lone surrogates":         `'{"note":"\ud83d",' || substr(data, 2)`,
		"null fields":             `'{"error":null,"summary":null,"output":null,"previous":null,' || substr(data, 2)`,
		"CRLF":                    `data || char(13, 10)`,
		"blobs":                   `CAST(data AS BLOB)`,
		"exit codes with a point": `replace(replace(data, '"exit":0', '"exit":0.0'), '"exit":3', '"exit":3.0')`,
	}
	tables := map[string][]string{
		"opencode/v1": {"message", "part"},
		"opencode/v2": {"session_message"},
		"kilo":        {"message", "part"},
	}

	for _, r := range treeRecordings {
		if tables[r.name] == nil {
			continue
		}
		for form, data := range forms {
			t.Run(r.name+"/"+form, func(t *testing.T) {
				database := filepath.Join(r.inNewHome(t), r.agent+".db")
				want := agenttest.ReadAll(t, r.open())

				for _, table := range tables[r.name] {
					if err := testenv.ExecSQL(database, "UPDATE "+table+" SET data = "+data); err != nil {
						t.Fatal(err)
					}
				}
				r.wantSessions(t, want)
			})
		}
	}
}

func (r recording) wantSessions(t *testing.T, want map[string]agenttest.Session) {
	t.Helper()
	if got := agenttest.ReadAll(t, r.open()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

package agent

import (
	"bytes"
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
	for _, r := range fileRecordings() {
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
	for _, r := range plainRecordings() {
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

func TestAMissingFieldLosesNoEventSilently(t *testing.T) {
	field := regexp.MustCompile(`"(?:type|role|timestamp|cwd|id|call_id|name|input|arguments|message|payload|content)":`)
	for _, r := range plainRecordings() {
		t.Run(r.name, func(t *testing.T) {
			r.place(t, filepath.Join(testenv.Isolate(t), r.store))
			agent := r.open()
			whole := agenttest.ReadAll(t, agent)[r.truth(t).Sessions[0].ID]
			content, err := os.ReadFile(whole.Locator)
			if err != nil {
				t.Fatal(err)
			}
			lines := strings.Split(string(content), "\n")
			// In these recordings, the seq of the prompt and of the first call is the number of its line.
			for _, want := range whole.Events[:2] {
				line := lines[want.Seq-1]
				for _, at := range field.FindAllStringIndex(line, -1) {
					for _, gap := range []string{`"was":`, line[at[0]:at[1]] + `null,"was":`} {
						lines[want.Seq-1] = line[:at[0]] + gap + line[at[1]:]
						testenv.WriteFile(t, whole.Locator, strings.Join(lines, "\n"))
						got, err := agenttest.Read(t, agent, whole.Locator)
						accounts := func(e transcript.Event) bool {
							return e.Seq == want.Seq && (e.Kind == want.Kind || strings.HasPrefix(e.Text, fmt.Sprintf("%s:%d: ", whole.Locator, e.Seq)))
						}
						if err != nil || !slices.ContainsFunc(got.Events, accounts) {
							t.Errorf("%s gives %v and:\n%s", lines[want.Seq-1], err, agenttest.Outline(got.Events))
						}
					}
				}
				lines[want.Seq-1] = line
			}
		})
	}
}

func TestFileNamesInUpperCase(t *testing.T) {
	id := regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|a[0-9a-f]{16}`)
	for _, r := range fileRecordings() {
		t.Run(r.name, func(t *testing.T) {
			store := filepath.Join(testenv.Isolate(t), r.store)
			r.place(t, store)
			want, paths := portable(agenttest.ReadAll(t, r.open())), []string(nil)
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
		"lone surrogates": `'{"note":"\ud83d",' || substr(data, 2)`,
		"null fields":     `'{"error":null,"summary":null,"output":null,"previous":null,' || substr(data, 2)`,
		"CRLF":            `data || char(13, 10)`,
		"blobs":           `CAST(data AS BLOB)`,
	}
	for i, tables := range [][]string{{"message", "part"}, {"session_message"}} {
		r := treeRecordings[i]
		for form, data := range forms {
			t.Run(r.name+"/"+form, func(t *testing.T) {
				store := filepath.Join(testenv.Isolate(t), r.store)
				r.place(t, store)
				want := agenttest.ReadAll(t, r.open())
				for _, table := range tables {
					if err := testenv.ExecSQL(filepath.Join(store, "opencode.db"), "UPDATE "+table+" SET data = "+data); err != nil {
						t.Fatal(err)
					}
				}
				if got := agenttest.ReadAll(t, r.open()); !reflect.DeepEqual(got, want) {
					t.Errorf("got %+v, want %+v", got, want)
				}
			})
		}
	}
}

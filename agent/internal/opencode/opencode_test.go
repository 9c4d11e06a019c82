package opencode

import (
	"bytes"
	"cmp"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"provenance/agent/internal/agenttest"
	"provenance/internal/testenv"
)

// Sessions of the recordings.
const (
	v2Root       = "ses_d51f0a44affemR7KiPt8kkw8gG"
	v2Deep       = "ses_d51f092ceffeOCVgKqdsTZ2xmu"
	importedRoot = "ses_d51f1dc97ffe4MlCeA6XqjabbJ"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// recorded puts a recording in a new home, changes it, and returns the database's path.
func recorded(t testing.TB, name, changes string) string {
	path := filepath.Join(testenv.Isolate(t), ".local/share/opencode/opencode.db")
	must(t, testenv.LoadDatabase("opencode/"+name+"/opencode.sql", path, ""))
	must(t, testenv.ExecSQL(path, changes))
	return path
}

// running keeps the database open, as opencode does.
func running(t *testing.T, path, statements string) *sql.DB {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	_, err = db.Exec(statements)
	must(t, err)
	return db
}

func TestReadingLeavesNoTraceAndSeesNewWrites(t *testing.T) {
	path := recorded(t, "v2", "")
	before, err := os.ReadFile(path)
	must(t, err)
	agent := New(nil)
	agenttest.ReadAll(t, agent)
	after, err := os.ReadFile(path)
	must(t, err)
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 || !bytes.Equal(before, after) {
		t.Errorf("the store has changed: %v", files)
	}
	db := running(t, path, "")
	for _, title := range []string{"In the log", "Later in the log"} {
		_, err := db.Exec("UPDATE session_v2 SET title = ?", title)
		must(t, err)
		if got := agenttest.ReadAll(t, agent)[v2Root].Title; got != title {
			t.Errorf("got %q, want %q", got, title)
		}
	}
}

func TestOnlyALockedOrUnknownDatabaseGivesTheSessionsOwnID(t *testing.T) {
	for _, test := range []struct{ name, statements, want string }{
		{"writing", "BEGIN IMMEDIATE; UPDATE session_v2 SET title = ''", v2Root},
		{"locked", "PRAGMA locking_mode = EXCLUSIVE; UPDATE session_v2 SET title = ''", v2Deep},
		{"unknown", "ALTER TABLE session_v2 RENAME TO session_v3", v2Deep},
		{"circular", "UPDATE session_v2 SET parent_id = id", v2Deep},
		{"malformed parent", "UPDATE session_v2 SET parent_id = '../../x' WHERE id = '" + v2Root + "'", v2Deep},
	} {
		t.Run(test.name, func(t *testing.T) {
			running(t, recorded(t, "v2", ""), test.statements)
			t.Setenv("OPENCODE_SESSION_ID", v2Deep)
			if got, _ := New(nil).Identify(t.Context()); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAnUnknownDatabaseIsNamed(t *testing.T) {
	path := recorded(t, "v2", "DROP TABLE session_v2")
	var problems []string
	for _, err := range New(nil).Scan(t.Context()) {
		problems = append(problems, err.Error())
	}
	if len(problems) != 1 || !strings.HasPrefix(problems[0], path+": not a database of opencode") {
		t.Errorf("got %q", problems)
	}
}

func TestAnImportKeepsTheNumbersAndBothGenerationsMayGoOn(t *testing.T) {
	recorded(t, "upgraded", "DROP TABLE session_v2; ALTER TABLE session DROP COLUMN path")
	before := agenttest.Outline(agenttest.ReadAll(t, New(nil))[importedRoot].Events)
	recorded(t, "upgraded", `
		INSERT INTO session_message VALUES ('new', '`+importedRoot+`', 'user', 99, 1798216600000, 0, '{"text":"in 2.x"}');
		INSERT INTO message VALUES ('old', '`+importedRoot+`', 1798216700000, 0, '{"role":"user"}');
		INSERT INTO part VALUES ('p', 'old', '`+importedRoot+`', 0, 0, '{"type":"text","text":"in 1.x"}');
		UPDATE session SET time_updated = 1798216700000, title = 'Newer'`)
	after := agenttest.ReadAll(t, New(nil))[importedRoot]
	agenttest.WantOutline(t, after.Events, before+"13 prompt \"in 2.x\"\n14 prompt \"in 1.x\"")
	if after.Title != "Newer" {
		t.Errorf("got the title %q", after.Title)
	}
}

func TestARowWithoutItsKindIsNamed(t *testing.T) {
	const v1Root = "ses_d51ea54fbffe3ErKgVXgoOnFrc"
	for want, change := range map[string]string{
		"it has no role": "UPDATE message SET data = json_remove(data, '$.role') WHERE data ->> 'role' = 'user'",
		"it has no type": "UPDATE part SET data = json_set(data, '$.type', NULL) WHERE data ->> 'type' = 'tool'",
	} {
		path := recorded(t, "v1", change)
		if got := agenttest.Outline(agenttest.ReadAll(t, New(nil))[v1Root].Events); !strings.Contains(got, path+": table ") || !strings.Contains(got, want) {
			t.Errorf("want %q, got:\n%s", want, got)
		}
	}
}

const v2Rows = `DELETE FROM session_message; UPDATE session_v2 SET title = NULL, time_created = 1, directory = '/new';
WITH row (seq, type, data) AS (VALUES
(1, 'user', '{"text":"\"Say \\\"hi\\\"\""}'),
(2, 'assistant', '{"content":[{"type":"reasoning","text":"hm"},{"type":"tool","name":"edit","state":{"status":"error","input":{"path":"a","oldString":"1","newString":"2"},"error":{"message":"No match"}}}]}'),
(3, 'assistant', '{"content":[{"type":"text","text":"replaced"}],"error":{"message":"Overloaded"}}'),
(4, 'shell', '{"command":"git push","status":"exited","exit":1,"output":{"output":"denied"}}'),
(5, 'location-switched', '{"location":{"directory":"/new"},"previous":{"location":{"directory":"/old"}}}'),
(6, 'future', '{"text":7}'),
(7, 'assistant', '{"content":'),
(8, 'compaction', '{"summary":"Said it."}'),
(9, 'assistant', '{"content":[{"type":"tool","name":"shell","state":{"status":"running","input":{"command":"git commit","workdir":"tax"}}}]}'))
INSERT INTO session_message SELECT 'm' || seq, '` + v2Root + `', type, seq, seq, seq, data FROM row;
INSERT INTO session_part VALUES ('m3', '` + v2Root + `', 0, 'tool', NULL, 3, 3,
'{"type":"tool","name":"patch","state":{"status":"completed","input":{"patchText":"*** Begin Patch\n*** Add File: b\n+3\n*** End Patch"}}}')`

func TestEventsOfV2(t *testing.T) {
	path := recorded(t, "v2", v2Rows)
	session := agenttest.ReadAll(t, New(nil))[v2Root]
	if damage := &session.Events[5]; strings.HasPrefix(damage.Text, path+": table session_message, row m7: ") {
		damage.Text = "row m7"
	}
	agenttest.WantOutline(t, session.Events, `
		1 prompt "Say \"hi\""
		3 tool edit thinking "hm" edits [{"a" "1" "2"}] -> "No match" failed
		4 tool patch edits [{"b" "" "3\n" write}]
		5 note "The model stopped: Overloaded"
		6 tool ! $ git push in /old -> "denied" failed 1
		9 note "row m7" failed
		10 note "Compacted: Said it."
		11 tool shell $ git commit in /new/tax running`)
	if session.Title != `Say "hi"` {
		t.Errorf("got the title %q", session.Title)
	}
}

func TestThePluginIsOfferedOnlyWhereV1IsFound(t *testing.T) {
	offered := func(where string, want bool) {
		t.Helper()
		if got := len(New(nil).Extensions()) == 1; got != want {
			t.Errorf("%s: offered is %v", where, got)
		}
	}
	t.Setenv("PATH", "")
	recorded(t, "v1", "")
	offered("a database of 1.x", true)
	recorded(t, "v2", "")
	offered("a database of 2.x", false)
	recorded(t, "upgraded", "")
	offered("1.x ran after the import", true)
	recorded(t, "upgraded", "DELETE FROM session WHERE id NOT IN (SELECT id FROM session_v2)")
	offered("1.x has not run since the import", false)
	testenv.WriteFile(t, filepath.Join(os.Getenv("HOME"), ".config/opencode/plugins/provenance.ts"), "")
	offered("it is installed", true)

	for npmPackage, want := range map[string]bool{"opencode-ai": true, "@opencode/cli": false} {
		home := testenv.Isolate(t)
		command := filepath.Join(home, "node_modules", npmPackage, "bin/opencode")
		testenv.WriteFile(t, command, "")
		must(t, os.Symlink(command, filepath.Join(home, "opencode")))
		t.Setenv("PATH", home)
		offered(npmPackage, want)
	}
}

func FuzzRows(f *testing.F) {
	for field := range strings.SplitSeq(v2Rows, "'") {
		if strings.HasPrefix(field, "{") {
			f.Add("assistant", field, field)
			f.Add("", `{"role":"user"}`, field)
		}
	}
	f.Add("shell", `{"command":"ls","exit":"NaN"}`, "")
	f.Add("", `{"role":"assistant"}`, `{"type":"tool","tool":"bash","state":{"status":"completed","input":{"command":"ls"},"metadata":{"exit":null},"time":{"start":1,"end":2}}}`)
	f.Fuzz(func(t *testing.T, kind, messageData, partData string) {
		var m message
		var p part
		m.damage, p.damage = decode([]byte(messageData), &m, "", ""), decode([]byte(partData), &p, "", "")
		m.Role, m.Content = cmp.Or(kind, m.Role), append(m.Content, p)
		var r reader
		var previous int64
		for range 2 {
			r.read(m)
			for _, event := range drained(&r) {
				if event.Seq <= previous {
					t.Fatalf("%+v follows seq %d", event, previous)
				}
				previous = event.Seq
			}
		}
	})
}

package main

import (
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"provenance/internal/testenv"
)

func init() {
	// opencode-db NAME FILE builds a recorded database, as if it had been written under this $HOME.
	scriptCommands["opencode-db"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(testenv.LoadDatabase("opencode/"+args[0]+"/opencode.sql", ts.MkAbs(args[1]), ts.Getenv("HOME")))
	}
	// kilo-db FILE loads Kilo's recording.
	scriptCommands["kilo-db"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(testenv.LoadDatabase("kilo/kilo.sql", ts.MkAbs(args[0]), ts.Getenv("HOME")))
	}
	// opencode-sql FILE STATEMENTS changes a database, and closes it.
	scriptCommands["opencode-sql"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(testenv.ExecSQL(ts.MkAbs(args[0]), args[1]))
	}
	// opencode-running FILE STATEMENTS keeps the connection, with its log and its locks, until the script ends.
	scriptCommands["opencode-running"] = func(ts *testscript.TestScript, _ bool, args []string) {
		db, err := sql.Open("sqlite", ts.MkAbs(args[0]))
		ts.Check(err)
		ts.Defer(func() { ts.Check(db.Close()) })
		_, err = db.Exec(args[1])
		ts.Check(err)
	}
	// recorded-commit SECONDS SUBJECT makes the commit of a recording's call, as it is after a later rebase,
	// and sets $SHORT to the hash.
	scriptCommands["recorded-commit"] = func(ts *testscript.TestScript, _ bool, args []string) {
		scriptCommands["at"](ts, false, args[:1])
		ts.Setenv("GIT_COMMITTER_DATE", "@1798300000 +0000")
		ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "-m", args[1]))
		ts.Check(ts.Exec("git", "rev-parse", "--short=7", "HEAD"))
		ts.Setenv("SHORT", strings.TrimSpace(ts.ReadFile("stdout")))
	}
	// replace-all DIR OLD NEW edits every transcript under DIR.
	scriptCommands["replace-all"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".jsonl" {
				return err
			}
			return os.WriteFile(path, []byte(strings.ReplaceAll(ts.ReadFile(path), args[1], args[2])), 0o644)
		}))
	}
}

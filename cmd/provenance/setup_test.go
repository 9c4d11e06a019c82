package main

import "github.com/rogpeppe/go-internal/testscript"

func init() {
	// propose NAME VALUE writes a proposal to share that has one more setting.
	scriptCommands["propose"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(ts.Exec("sh", "-c", `printf '[provenance]\nshare = true\n%s = %s\n' "$0" "$1" >.provenanceconfig`,
			args[0], args[1]))
	}
}

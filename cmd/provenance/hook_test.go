package main

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// letterID is the id of the session that a script calls by one capital letter.
func letterID(letter string) string {
	return "01a2ae1d-6404-76c4-9a27-0000000000" + strconv.FormatInt(int64(letter[0]), 16)
}

func init() {
	// as LETTER|person says who runs the next commands: a subagent of that omp session, or no agent.
	scriptCommands["as"] = func(ts *testscript.TestScript, _ bool, args []string) {
		transcript := ""
		if args[0] != "person" {
			transcript = filepath.Join(ts.Getenv("HOME"), ".omp/agent/sessions/-shop", "2026-12-25T16-51-31-460Z_"+letterID(args[0]), "Alpha.jsonl")
		}
		ts.Setenv("OMP_SESSION_FILE", transcript)
	}
	// stamps [A,B][] wants those sessions in the trailers of the last commits, oldest first, as git reads them.
	scriptCommands["stamps"] = func(ts *testscript.TestScript, _ bool, args []string) {
		count := strconv.Itoa(strings.Count(args[0], "["))
		ts.Check(ts.Exec("git", "log", "--first-parent", "--reverse", "-z", "-"+count, "--format=%(trailers:key=Omp-Session,valueonly)"))
		var got strings.Builder
		for trailers := range strings.SplitSeq(strings.TrimSuffix(ts.ReadFile("stdout"), "\x00"), "\x00") {
			names := strings.Fields(trailers)
			for letter := range strings.SplitSeq("ABCMST", "") {
				for i := range names {
					names[i] = strings.ReplaceAll(names[i], letterID(letter), letter)
				}
			}
			slices.Sort(names)
			got.WriteString("[" + strings.Join(names, ",") + "]")
		}
		if got.String() != args[0] {
			ts.Fatalf("the last commits name %s, want %s", &got, args[0])
		}
	}
}

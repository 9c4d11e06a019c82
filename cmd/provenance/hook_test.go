package main

import (
	"crypto/rand"
	"os"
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

// historyScript makes this repository, and installs the hooks. Its editor types a subject.
//
//	root ── main[M]                 the current branch
//	  ├──── s1[A] ── s2[] ── s3[B]  side
//	  ├──── clash[C]                conflicts with main, in the file f
//	  └──── clash-human[]           the same
const historyScript = `
id() { printf '01a2ae1d-6404-76c4-9a27-0000000000%02x' "'$1"; }
seed() {
	echo "$2" >"$1" && git add "$1"
	git commit -q --author 'Other <other@example.com>' --date "@$((clock += 1)) +0000" -m "$2" ${3:+-m "Omp-Session: $(id "$3")"}
}
clock=1000000000
git init -q --template= "$WORK/clean" && cd "$WORK/clean"
git config core.editor 'edit() { { echo edited subject; cat "$1"; } >"$1.new" && mv "$1.new" "$1"; }; edit'
seed f root
git checkout -qb side && seed s1 s1 A && seed s2 s2 && seed s3 s3 B
git checkout -qb clash main && seed f clash C
git checkout -qb clash-human main && seed f clash-human
git checkout -q main && seed f main M
provenance install
git commit -q --allow-empty -m "lets the hook skip the program" && git reset -q --hard HEAD^
`

func init() {
	// history enters a fresh copy of the repository of historyScript, as session S.
	scriptCommands["history"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		clean := filepath.Join(ts.Getenv("WORK"), "clean")
		if _, err := os.Stat(clean); err != nil {
			ts.Check(ts.Exec("sh", "-ec", historyScript))
		}
		fresh, err := os.MkdirTemp(ts.Getenv("WORK"), "repo")
		ts.Check(err)
		ts.Check(os.CopyFS(fresh, os.DirFS(clean)))
		ts.Check(ts.Chdir(fresh))
		ts.Check(ts.Exec("touch", "-r", clean+"/.git/PROVENANCE_VARIABLES", ".git/PROVENANCE_VARIABLES"))
		ts.Check(ts.Exec("git", "update-index", "--refresh"))
		scriptCommands["as"](ts, false, []string{"S"})
	}
	// change [FILE] stages new content.
	scriptCommands["change"] = func(ts *testscript.TestScript, _ bool, args []string) {
		name := append(args, "new")[0]
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(rand.Text()), 0o644))
		ts.Check(ts.Exec("git", "add", name))
	}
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

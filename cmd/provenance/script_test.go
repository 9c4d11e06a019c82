package main

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"provenance/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected files inside the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"provenance": main})
}

// scriptCommands is extended by the test files of features that need more.
var scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	// store NAME DIR copies a recorded store to DIR, as if it had been written under this $HOME.
	"store": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(testenv.CopyStore(args[0], ts.MkAbs(args[1]), ts.Getenv("HOME")))
	},
	// status N PROGRAM ARGS... is exec, for a program that must exit with N.
	"status": func(ts *testscript.TestScript, _ bool, args []string) {
		got := 0
		if err := ts.Exec(args[1], args[2:]...); err != nil {
			exit, ok := err.(interface{ ExitCode() int })
			if !ok {
				ts.Fatalf("%v", err)
			}
			got = exit.ExitCode()
		}
		if strconv.Itoa(got) != args[0] {
			ts.Fatalf("exit status %d, want %s", got, args[0])
		}
	},
	// at SECONDS sets git's clock.
	"at": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Setenv("GIT_AUTHOR_DATE", "@"+args[0]+" +0000")
		ts.Setenv("GIT_COMMITTER_DATE", "@"+args[0]+" +0000")
	},
	// setout NAME puts the last command's trimmed output in a variable.
	"setout": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
	},
}

// shortScripts are those that run under -short: one for each of the main commands.
var shortScripts = []string{"blame", "diff", "evidence", "sessions", "show", "stamp_skip", "transcript", "triage-failures"}

// Scripts start in $WORK with an environment of their own: $HOME is $WORK/home, and git has an identity.
func TestScript(t *testing.T) {
	names := []string{"*"}
	if testing.Short() {
		names = shortScripts
	}
	var scripts []string
	for _, name := range names {
		found, _ := filepath.Glob(filepath.Join(testenv.Testdata(), "script", name+".txtar"))
		if len(found) == 0 {
			t.Fatalf("there is no script %s", name)
		}
		scripts = append(scripts, found...)
	}

	testscript.Run(t, testscript.Params{
		Files:               scripts,
		Cmds:                scriptCommands,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			variables, err := testenv.NewHome(filepath.Join(env.WorkDir, "home"))
			env.Vars = append(env.Vars, variables...)
			env.Vars = append(env.Vars, "TESTDATA="+testenv.Testdata())
			return err
		},
		Condition: func(name string) (bool, error) {
			if name == "root" {
				return os.Geteuid() == 0, nil
			}
			return testenv.GitAtLeast(strings.TrimPrefix(name, "git"))
		},
	})
}

package main

import (
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"provenance/internal/testenv"
)

func init() {
	scriptCommands["action"] = runAction
	scriptCommands["gitlab"] = runGitLabJob
}

// runAction runs the steps of action.yml as a runner does, with arguments such as log=ci.log for inputs.
// The job summary is $WORK/summary.md.
func runAction(ts *testscript.TestScript, mustFail bool, args []string) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Shell, Run string
				Env        map[string]string
			}
		}
	}
	top := filepath.Dir(testenv.Testdata())
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(filepath.Join(top, "action.yml"))), &action))
	// Of two values for an input, the replacer takes the first.
	var expressions []string
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		if _, declared := action.Inputs[name]; !declared {
			ts.Fatalf("no input %q", name)
		}
		expressions = append(expressions, "${{ inputs."+name+" }}", strings.ReplaceAll(value, `\n`, "\n"))
	}
	for name, input := range action.Inputs {
		expressions = append(expressions, "${{ inputs."+name+" }}", input.Default)
	}
	for _, step := range action.Runs.Steps {
		command := []string{"GITHUB_ACTION_PATH=" + top, "GITHUB_STEP_SUMMARY=" + filepath.Join(ts.Getenv("WORK"), "summary.md")}
		for name, value := range step.Env {
			command = append(command, name+"="+strings.NewReplacer(expressions...).Replace(value))
		}
		command = append(command, step.Shell, "-eo", "pipefail", "-c", `: >"$GITHUB_STEP_SUMMARY"; `+step.Run)
		if err := ts.Exec("env", command...); (err != nil) != mustFail {
			ts.Fatalf("the step ended with %v", err)
		}
	}
}

// runGitLabJob runs the after_script of the job in docs/reference/ci.md.
func runGitLabJob(ts *testscript.TestScript, _ bool, _ []string) {
	_, section, _ := strings.Cut(ts.ReadFile(filepath.Join(testenv.Testdata(), "../docs/reference/ci.md")), "## GitLab CI")
	var jobs map[string]struct {
		AfterScript []string `yaml:"after_script"`
	}
	ts.Check(yaml.Unmarshal([]byte(strings.TrimPrefix(strings.Split(section, "```")[1], "yaml")), &jobs))
	ts.Check(ts.Exec("sh", "-ec", strings.Join(jobs["test"].AfterScript, "\n")))
}

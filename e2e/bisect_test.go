//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"provenance/internal/diagnose/bisect"
)

// A project has a function in its file of code, whose third line holds a rate that its test depends on.
type project struct {
	name, runner string
	command      []string
	// code has the verbs %s for a comment, and %d for the rate.
	codeFile, code string
	others         map[string]string
}

const (
	pythonCode = "# %s\ndef tax(cents):\n    rate = %d\n    return cents * rate // 100\n"
	pythonTest = "import unittest\nfrom tax import tax\n\nclass TestTax(unittest.TestCase):\n" +
		"    def test_rate(self):\n        self.assertEqual(tax(100), 19)\n"
)

var projects = []project{
	{
		name: "go", runner: "go", command: []string{"test", "./..."},
		codeFile: "tax.go",
		code:     "package shop // %s\nfunc Tax(cents int) int {\n\trate := %d\n\treturn cents * rate / 100\n}\n",
		others: map[string]string{
			"go.mod": "module shop\n\ngo 1.22\n",
			"tax_test.go": "package shop\n\nimport \"testing\"\n\nfunc TestRate(t *testing.T) {\n" +
				"\tif got := Tax(100); got != 19 {\n\t\tt.Errorf(\"got %d, want 19\", got)\n\t}\n}\n",
		},
	},
	{
		name: "pytest", runner: "pytest", command: []string{"-q"},
		codeFile: "tax.py", code: pythonCode, others: map[string]string{"test_tax.py": pythonTest},
	},
	{
		name: "unittest", runner: "/usr/bin/python3", command: []string{"-m", "unittest"},
		codeFile: "tax.py", code: pythonCode, others: map[string]string{"test_tax.py": pythonTest},
	},
	{
		name: "node", runner: "node", command: []string{"--test"},
		codeFile: "tax.mjs",
		code:     "// %s\nexport function tax(cents) {\n  const rate = %d;\n  return (cents * rate) / 100;\n}\n",
		others: map[string]string{
			"tax.test.mjs": "import assert from 'node:assert';\nimport test from 'node:test';\n" +
				"import { tax } from './tax.mjs';\n\ntest('the rate', () => assert.equal(tax(100), 19));\n",
		},
	},
}

// A subagent plants a bug between two harmless edits. Before its commit, the project does not build for a while.
func TestBisect(t *testing.T) {
	t.Parallel()
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}

	for _, p := range projects {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			const request, subtask = "Tidy the shop.", "Tidy the tax."
			code := func(comment string, rate int) string { return fmt.Sprintf(p.code, comment, rate) }
			lines := strings.Split(code("Tax is in whole cents.", 91), "\n")

			s := withAgents(t, plays{
				request: {spawn(task{name: "Tax", prompt: subtask}), shell("git add . && git commit -m 'Tidy up'")},
				subtask: {
					read(p.codeFile),
					replaceLines(p.codeFile, 1, 1, lines[0]),
					replaceLines(p.codeFile, 3, 3, lines[2]),
					write("NOTES.md", "The tax is tidy.\n"),
					finish("Done."),
				},
			}, omp18)
			s.env = append(s.env, "GOCACHE="+strings.TrimSpace(string(buildCache)))

			for name, content := range p.others {
				s.write("shop/"+name, content)
			}
			for i, content := range []string{code("Tax.", 19), code("Tax!", 19), "((\n", "(((\n", code("Tax.", 19)} {
				s.write("shop/"+p.codeFile, content)
				s.sh(fmt.Sprintf("git add . && git commit -qm 'Step %d'", i))
			}
			root := s.start(omp18, request)
			s.sh("for i in 1 2 3; do echo $i >>README.md && git commit -qam Later; done")

			args := append([]string{"bisect", "HEAD~8..HEAD", "--json", "--", program(t, p.runner)}, p.command...)
			var report bisect.Report
			if err := json.Unmarshal([]byte(s.run("provenance", args...)), &report); err != nil {
				t.Fatal(err)
			}
			if len(report.Failures) != 1 || len(report.Failures[0].Changes) != 1 {
				t.Fatalf("want one failure with one change, got %+v", report.Failures)
			}

			found := report.Failures[0]
			if found.Verdict != bisect.Commit || found.SHA != s.find("Tidy up") || found.Test == "" {
				t.Errorf("%q has the verdict %s %s", found.Test, found.Verdict, found.SHA)
			}
			change := found.Changes[0]
			if change.File != p.codeFile || change.Line != 3 || !strings.Contains(change.Edit.New, "91") {
				t.Errorf("the change is %s, by the edit %+v", change.Where(), change.Edit)
			}
			if change.SessionID != s.childAsked(root.id, subtask) || change.Request != request {
				t.Errorf("the change is by %s, for the request %q", change.SessionID, change.Request)
			}

			// On the commits that do not build, the test neither passes nor fails.
			s.sh("git checkout -q --detach HEAD~5")
			s.write("shop/"+p.codeFile, code("Tax.", 91))
			s.sh("git commit -qam 'Mend the build badly'")
			args[1] = "HEAD~4..HEAD"
			if err := json.Unmarshal([]byte(s.run("provenance", args...)), &report); err != nil {
				t.Fatal(err)
			}
			if found := report.Failures[0]; found.Verdict != bisect.Undecided || len(found.Candidates) != 3 {
				t.Errorf("after a broken build, the verdict is %s among %v", found.Verdict, found.Candidates)
			}
		})
	}
}

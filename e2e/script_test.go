//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// One script writes a file, runs a test that fails, and commits.
func TestCallsFromOneScript(t *testing.T) {
	const work = "Round the tax per line, as the invoice does."
	const program = `const run = command => tools.SHELL({command}).catch(error => String(error));
		await tools.WRITE({PATH: %q, content: %q});
		text(await run("scripts/test"));
		text(await run("git add . && git commit -m 'tax work'"));`

	inScript := func(c *conversation) reply {
		code := fmt.Sprintf(program, c.repo+"/tax.py", rounding)
		return c.call("codemode exec", object{
			"code":   strings.NewReplacer("SHELL", "bash", "WRITE", "write", "PATH", "path").Replace(code),
			"source": strings.NewReplacer("SHELL", "run_shell_command", "WRITE", "write_file", "PATH", "file_path").Replace(code),
		})
	}

	piWithScripts := pi
	piWithScripts.ask = "pi --tools bash,write,codemode --mode json -p"
	each(t, []agent{piWithScripts, qwen}, func(t *testing.T, a agent) {
		s := withAgents(t, plays{work: {inScript}}, a)
		if a.release == qwen.release {
			s.sh(`sed -i '1a "tools": {"codeModeOnly": true},' ~/.qwen/settings.json`)
		}
		s.write("shop/scripts/test", "#!/bin/sh\necho 'FAILED tax_test.py::test_total'; exit 1\n")
		s.sh("chmod +x scripts/test && git add . && git commit -qm 'Add the tests'")

		s.wantMadeBy("tax work", s.start(a, work))
		got := s.show("tax work")[0]
		if told, want := fmt.Sprint(got.Checks, got.Lines), "[{scripts/test failed}] 3"; told != want {
			t.Errorf("the checks and lines are %s, want %s", told, want)
		}
	})
}

func TestNotebookCells(t *testing.T) {
	const work, cell = "Add the prices.", "total = sum(line.cents for line in cart)\nprint(total / 100, 'dollars')"
	edit := func(c *conversation) reply {
		arguments := object{"notebook_path": c.repo + "/prices.ipynb", "cell_id": "c1", "new_source": cell}
		if direct := c.call("NotebookEdit notebook_edit", arguments); direct.calls != nil {
			return direct
		}
		return c.call("tool_call", object{"name": "notebook_edit", "arguments": arguments})
	}
	readFirst := func(c *conversation) reply {
		return c.call("Read read_file", object{"file_path": c.repo + "/prices.ipynb"})
	}

	claudeWithNotebooks := claudeCode
	claudeWithNotebooks.ask = strings.Replace(claudeCode.ask, "Write,", "NotebookEdit,", 1)
	each(t, []agent{claudeWithNotebooks, qwen}, func(t *testing.T, a agent) {
		s := withAgents(t, plays{work: {readFirst, edit, shell("git commit -am 'cell work'")}}, a)
		s.env = append(s.env, "ENABLE_TOOL_SEARCH=false") // or Claude Code would not offer the tool at once
		s.write("shop/prices.ipynb", `{
 "cells": [
  {
   "cell_type": "code",
   "execution_count": null,
   "id": "c1",
   "metadata": {},
   "outputs": [],
   "source": [
    "pass"
   ]
  }
 ],
 "metadata": {},
 "nbformat": 4,
 "nbformat_minor": 5
}`)
		s.sh("git add . && git commit -qm 'Add a notebook'")

		s.wantMadeBy("cell work", s.start(a, work))
		if got, added := s.show("cell work")[0].Lines, s.sh("git show | grep -c '^+.*total'"); fmt.Sprint(got) != added {
			t.Errorf("%d lines are traced, of the %s that hold the cell", got, added)
		}
	})
}

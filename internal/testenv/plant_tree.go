package testenv

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TreeCommits is how many commits [PlantTree] makes.
const TreeCommits = 22

// PlantTree writes under home the omp session id, "Price list": over 1,000 steps on 1 and 2 November 2026, with a
// request, a reply and a commit in the repository dir for each function of prices.go. Its subagent Audit has the
// only failure, and its subagent Docs the only edit of PRICES.md.
func PlantTree(t testing.TB, home, dir, id string) {
	t.Helper()
	place := filepath.Join(home, ".omp/agent/sessions/-shop", "2026-11-01T12-00-01-000Z_"+id)
	root := &ompTranscript{t: t, now: time.Date(2026, 11, 1, 12, 0, 0, 0, time.UTC)}
	root.add(object{"type": "session", "version": 3, "id": id, "cwd": dir, "title": "Price list"})

	delegate := func(name, idEnd string, call Call, failed bool) {
		root.call(Call{"task", object{"name": name}, "done"}, false)
		child := &ompTranscript{t: t, now: root.now}
		child.add(object{
			"type": "session", "version": 3, "id": id[:len(id)-len(idEnd)] + idEnd, "cwd": dir, "parentSession": place + ".jsonl",
		})
		child.say("user", "Look after "+name)
		child.call(call, failed)
		WriteFile(t, filepath.Join(place, name+".jsonl"), child.text.String())
		root.now = child.now
	}

	var code strings.Builder
	code.WriteString("package shop\n")
	for i := range TreeCommits {
		root.say("user", fmt.Sprintf("Add the price of product %d.", i))
		for step := range 42 {
			root.call(Call{"bash", object{"command": fmt.Sprintf("echo %d.%d", i, step)}, "fine"}, false)
		}
		if i == TreeCommits/2 {
			delegate("Audit", "a1", Call{"bash", object{"command": "go test ./audit"}, "--- FAIL: TestAudit"}, true)
			delegate("Docs", "d1", Call{"write", object{"path": "PRICES.md", "content": "All prices are in cents.\n"}, "done"}, false)
			root.now = root.now.Add(24 * time.Hour)
		}

		root.say("assistant", fmt.Sprintf("Price%d needs cents, because floats round badly.\n\n| product | cents |\n|---|---|\n| %[1]d | `99` |", i))
		fmt.Fprintf(&code, "\nfunc Price%d() int { return %d99 } // in cents\n", i, i+1)
		root.call(Call{"write", object{"path": "prices.go", "content": code.String()}, "done"}, false)
		root.call(Call{"bash", object{"command": "go test ./..."}, "ok  \tshop\t0.1s"}, false)

		subject := fmt.Sprint("Add price ", i)
		WriteFile(t, filepath.Join(dir, "prices.go"), code.String())
		Git(t, dir, "add", "prices.go")
		Git(t, dir, "commit", "-m", subject, "-m", "It is in cents.", "-m", "Omp-Session: "+id,
			"--author", "Pat <pat@shop.invalid>", "--date", root.now.Add(time.Second).Format(time.RFC3339))
		output := "[main " + Git(t, dir, "rev-parse", "--short", "HEAD") + "] " + subject
		root.call(Call{"bash", object{"command": "git commit -m '" + subject + "'"}, output}, false)
	}
	WriteFile(t, place+".jsonl", root.text.String())
}

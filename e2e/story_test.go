//go:build e2e

package e2e

import (
	"strings"
	"sync/atomic"
	"testing"
)

// One person's agent breaks a test and pushes. A teammate asks another agent, in a fresh clone, only why CI is red.
func TestFromARedRunToATeammatesAgent(t *testing.T) {
	const (
		before     = "\t\tsum += line.Cents * Rate(line.Category)\n\t}\n\treturn (sum + 50) / 100"
		guiltyLine = "sum += line.Cents * Rate(line.Category) / 100"
		after      = "\t\t" + guiltyLine + "\n\t}\n\treturn sum"
		question   = "CI is red. Why?"
	)
	teammateOf := map[string]agent{omp18.release: claudeCode, claudeCode.release: omp18}

	each(t, []agent{omp18, claudeCode}, func(t *testing.T, a agent) {
		edit := replaceLines("tax/round.go", 14, 16, after)
		if a.release == claudeCode.release {
			edit = use("Edit", object{"file_path": "tax/round.go", "old_string": before, "new_string": after})
		}

		author := newSandbox(t)
		author.useGo()
		author.writeShop()
		author.sh(`git add . && git commit -m 'Price an order' && git clone --bare . ~/origin.git
			git remote add origin ~/origin.git && git push -u origin main && git config --global provenance.timeout 120`)
		author.setUp(a, plays{roundPrompt: {read("tax/round.go"), edit, shell("git commit -am 'Round tax per line' && git push")}}, "--share")
		author.start(a, roundPrompt)

		// The model calls us only if it has been told of us, and runs the command that the skill names.
		var answer atomic.Value
		loadSkill := func(c *conversation) reply {
			if !strings.Contains(c.whole, "Use when a test that used to pass fails") {
				return reply{text: "I know of no tool for that."}
			}
			return c.call("Skill read", object{"skill": "provenance", "path": "skill://provenance"})
		}
		followSkill := func(c *conversation) reply {
			if !strings.Contains(c.whole, "provenance triage --ci") {
				return reply{text: "The skill names no command for that."}
			}
			return shell("provenance triage --ci")(c)
		}
		keepAnswer := func(c *conversation) reply {
			answer.Store(c.turns[len(c.turns)-1].result)
			return reply{text: "The tax is cut off."}
		}

		teammate := newSandbox(t)
		teammate.addToPath(program(t, "gh"))
		forge := teammate.joinGitHub(author.home + "/origin.git")
		forge.add(workflowRun{"main", author.sh("git rev-parse HEAD~1"), "success", ""})
		forge.add(workflowRun{"main", author.sh("git rev-parse HEAD"), "failure", author.fails("go", "test", "./...")})
		teammate.clone("git@github.com:dev/shop.git", "fresh")

		const takenOver = "I will round half a cent up."
		takeOver := func(c *conversation) reply {
			teammate.wantText(c.turns[0].prompt, "TestRounding fails", roundPrompt, guiltyLine)
			return reply{text: takenOver}
		}
		other := teammateOf[a.release]
		teammate.setUp(other, plays{question: {loadSkill, followSkill, keepAnswer}, "You are taking over": {takeOver}})
		teammate.start(other, question)

		report, _ := answer.Load().(string)
		teammate.wantText(report, "most likely caused this failure", roundPrompt, guiltyLine)

		// The report's last line starts the teammate's own agent with a brief.
		_, command, _ := strings.Cut(report, "fix it")
		command, _, _ = strings.Cut(command, "\n")
		teammate.startInTerminal(command).await("the new session", func() bool { return teammate.rootThatSaid(takenOver) != "" })
	})
}

// setUp installs an agent, and then runs provenance setup.
func (s *sandbox) setUp(a agent, script plays, flags ...string) {
	s.t.Helper()
	s.addToPath(npmTool(s.t, a.release, a.executable))
	a.configure(s, s.serveModel(script))
	s.run("provenance", append([]string{"setup", "--yes", "--no-archive"}, flags...)...)
}

//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

const (
	roundPrompt = "Round the tax on each line."
	mendPrompt  = "Half a cent has to round up."
)

// The agent's second edit breaks a test, which it does not run. Its first edit does no harm.
var teamPlays = plays{
	roundPrompt: {
		read("tax/rates.go"),
		replaceLines("tax/rates.go", 5, 5, "\tif category == \"food\" || category == \"books\" {"),
		read("tax/round.go"),
		replaceLines("tax/round.go", 14, 16, "\t\tsum += line.Cents * Rate(line.Category) / 100\n\t}\n\treturn sum"),
		shell("git commit -am 'Round tax per line'"),
	},
	mendPrompt: {
		read("tax/round.go"),
		replaceLines("tax/round.go", 14, 14, "\t\tsum += (line.Cents*Rate(line.Category) + 50) / 100"),
		shell("git commit -am 'Round half a cent up'"),
	},
}

// The commands and the workflow of docs/guide/team.md, with a real agent, forge and runner.
func TestATeamFromNothing(t *testing.T) {
	t.Parallel()
	commands := blocksOf(t, "guide/team.md", "sh")
	if len(commands) != 5 {
		t.Fatalf("team.md has %d blocks of commands, and this test runs 5", len(commands))
	}
	forge := startGitea(newSandbox(t))
	shop := forge.newRepository("shop")

	maintainer := newSandbox(t)
	forge.logIn(maintainer, forge.token)
	maintainer.env = append(maintainer.env, "PROVENANCE_URL="+publishAction(forge))
	maintainer.writeShop()
	maintainer.sh("git add . && git commit -m 'Price an order' && git remote add origin " + shop + " && git push -u origin main")
	maintainer.sh(commands[0])
	maintainer.write("shop/.github/workflows/test.yml", blocksOf(t, "guide/team.md", "yaml")[0])
	maintainer.run(program(t, "actionlint"))
	maintainer.sh(commands[1])

	// The newcomer sets up in one clone, and works in a later one.
	newcomer := newSandbox(t)
	forge.logIn(newcomer, forge.token)
	newcomer.addToPath(npmTool(t, omp18.release, omp18.executable))
	omp18.configure(newcomer, newcomer.serveModel(teamPlays))
	newcomer.clone(shop, "first")
	newcomer.wantText(newcomer.inTerminal(commands[2], "y\ny\n"), shop, "Sharing is on")
	newcomer.clone(shop, "later")
	newcomer.sh(commands[3])
	root := newcomer.start(omp18, roundPrompt)
	newcomer.sh("echo 'Books are cheaper now.' >>README.md && git commit -am 'Mention books'")
	newcomer.sh(commands[4])
	forge.await("POST", "/repos/dev/shop/pulls", object{"head": "topic", "base": "main", "title": "Round tax"})

	// The job is red, and its summary has the proof. A token that only reads leaves no comment.
	culprit := newcomer.find("Round tax per line")[:7]
	log, passed := runJob(forge, newcomer, forge.newToken("read:repository"))
	proof := []string{culprit + " caused this failure", "TestRounding", "What the runs show", "**The change** at `tax/round.go:14`"}
	_, summary, _ := strings.Cut(log, "Summary")
	newcomer.wantText(summary, append(proof, roundPrompt)...)
	newcomer.wantText(log, "comment is not up to date")
	if strings.Contains(summary, "**The change** at `tax/rates.go") {
		t.Errorf("the proof names the harmless edit:\n%s", summary)
	}
	if passed || len(forge.comments()) != 0 {
		t.Fatalf("the job must fail, and write no comment:\n%s", log)
	}

	writer := forge.newToken("read:repository,write:issue,read:user")
	runJob(forge, newcomer, writer)
	newcomer.wantText(forge.onlyComment(), proof...)

	// The tests pass, but the session was not shared.
	mender := newcomer.start(omp18, mendPrompt)
	newcomer.sh("git push --no-verify")
	if log, passed := runJob(forge, newcomer, writer); passed {
		t.Fatalf("the job passed with a commit that cannot be traced:\n%s", log)
	}
	_, fix, _ := strings.Cut(forge.onlyComment(), "its author should run '")
	fix, _, _ = strings.Cut(fix, "'")
	newcomer.inTerminal(fix, "y\n")

	if log, passed := runJob(forge, newcomer, writer); !passed {
		t.Fatalf("the job failed:\n%s", log)
	}
	newcomer.wantText(forge.onlyComment(), roundPrompt, mendPrompt)

	// Gitea's squash drops every trailer, and the branch goes too.
	forge.await("POST", "/repos/dev/shop/pulls/1/merge", object{"Do": "squash", "delete_branch_after_merge": true})
	maintainer.clone(shop, "merged", "--depth=1")
	links := maintainer.show("Round tax (#1)")
	if len(links) != 2 || links[0].Root.ID != root.id || links[1].Root.ID != mender.id || links[0].Link != "pull-request" {
		t.Errorf("the squash has the links %+v, want %s and %s", links, root.id, mender.id)
	}
	maintainer.wantText(maintainer.run("provenance", "verify", "HEAD"), "1 traced")

	maintainer.sh("rm ~/.git-credentials")
	maintainer.wantText(maintainer.fails("provenance", "verify", "HEAD"), "git fetch")
}

// publishAction gives the forge a repository with this project's action, and returns its address.
func publishAction(forge *gitea) string {
	s := newSandbox(forge.machine.t)
	forge.logIn(s, forge.token)
	for _, path := range []string{"action.yml", "action/summary.sh"} {
		s.write("shop/"+path, readTop(s.t, path))
	}

	url := forge.newRepository("provenance")
	s.sh("git add . && git commit -m 'Add the action' && git push " + url + " main")
	return url
}

// clone makes a clone in the home, where commands start from then on.
func (s *sandbox) clone(url, name string, flags ...string) {
	s.t.Helper()
	dir := filepath.Join(s.home, name)
	s.run("git", append([]string{"clone", url, dir}, flags...)...)
	s.repo = dir
}

func (g *gitea) onlyComment() string {
	g.machine.t.Helper()
	comments := g.comments()
	if len(comments) != 1 {
		g.machine.t.Fatalf("want one comment, got %q", comments)
	}
	return comments[0]
}

// runJob runs the workflow under act, on a new machine, for the pull request of an author's branch.
func runJob(forge *gitea, author *sandbox, token string) (log string, passed bool) {
	t := author.t
	head := author.sh("git rev-parse HEAD")
	event, err := json.Marshal(object{
		"repository": object{"default_branch": "main"},
		"pull_request": object{
			"number": 1,
			"head":   object{"ref": "topic", "sha": head},
			"base":   object{"ref": "main", "sha": author.sh("git rev-parse origin/main")},
		},
	})
	if err != nil {
		t.Fatal(err)
	}

	// actions/checkout is in no package. In its place act copies this clone, which is as shallow as that one's.
	runner := newSandbox(t)
	runner.useGo()
	forge.logIn(runner, token)
	runner.clone(forge.url()+"/dev/shop.git", "job", "--depth=1", "--branch=topic", "--recurse-submodules")
	runner.write("event.json", string(event))
	runner.env = append(runner.env, "ACT_DISABLE_VERSION_CHECK=1")

	output, err := runner.command(program(t, "act"), "pull_request", "--eventpath", runner.home+"/event.json",
		"--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--action-offline-mode",
		"--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1",
		"--env", "GITHUB_SERVER_URL="+forge.url(), "--env", "GITHUB_API_URL="+forge.url()+"/api/v1",
		"--env", "GITHUB_REPOSITORY=dev/shop", "--secret", "GITHUB_TOKEN="+token,
	).CombinedOutput()
	return string(output), err == nil
}

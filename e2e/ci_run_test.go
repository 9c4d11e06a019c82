//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// redDemo is the demo with all its commits on the remote's branch topic, and the log of the failing tests.
type redDemo struct {
	*sandbox
	log, culprit string
}

func newRedDemo(t *testing.T) redDemo {
	s := newSandbox(t)
	s.enterDemo()
	s.sh("git checkout -q -b topic && git push -q -u origin topic")
	return redDemo{s, s.sh("cat ci.log"), s.find("Round tax per line")}
}

// triage returns both outputs of a command that must succeed.
func (d redDemo) triage(arguments string) string {
	return d.sh("provenance triage " + arguments + " 2>&1")
}

func (d redDemo) wantRefusal(arguments string, texts ...string) {
	d.t.Helper()
	d.wantText(d.fails("sh", "-c", "provenance triage "+arguments), texts...)
}

func TestARunOnGitHub(t *testing.T) {
	t.Parallel()
	d := newRedDemo(t)
	forge := d.joinGitHub(d.home + "/origin.git")
	d.sh("git remote set-url origin git@github.com:dev/shop.git")

	d.sh(`mkdir ~/bare && ln -s "$(command -v git)" "$(command -v provenance)" ~/bare`)
	d.wantText(d.fails("PATH="+d.home+"/bare", "provenance", "triage", "--ci"), "gh, which is not on the PATH", "--log")
	d.addToPath(program(t, "gh"))
	d.wantRefusal("--ci", "the branch topic has no runs")

	// The first run of a branch has only the default branch before it.
	forge.add(workflowRun{"topic", d.culprit, "failure", d.log})
	verdict := d.culprit[:7] + " most likely caused this failure"
	d.wantText(d.triage("--ci"), "https://github.com/dev/shop/actions/runs/1", "4 commits ahead of the default branch", verdict, shopPrompt)

	forge.add(workflowRun{"topic", d.sh("git rev-parse HEAD~2"), "success", ""})
	forge.add(workflowRun{"topic", d.culprit, "", d.log})
	d.wantRefusal("--ci", "run 3 is still going")
	d.wantRefusal("--ci 2", "run 2 passed")
	d.wantRefusal("--ci 9", "404", "gh auth status")
	d.wantRefusal("--ci https://elsewhere.example/dev/shop/actions/runs/3", "where this repository has no remote")

	forge.change(func() { forge.runs[2].conclusion = "failure" })
	forge.add(workflowRun{"other", d.culprit, "failure", ""})
	for _, run := range []string{"--ci", "--ci 3", "--ci=3", "--ci https://github.com/dev/shop/actions/runs/3/job/31?pr=1"} {
		d.wantText(d.triage(run), "actions/runs/3", "2 commits since the last passing run", verdict)
	}
	d.wantRefusal("--ci 4", "has expired")

	d.useGo()
	d.wantText(d.sh("provenance bisect --ci -- go test ./tax/"), d.culprit[:7]+" caused this failure", "actions/runs/3")

	// A clone that has not fetched the run's commits gets them, and stays as it is.
	d.clone("git@github.com:dev/shop.git", "stale", "--single-branch", "--branch=main")
	d.wantText(d.triage("--ci 3"), verdict, "which this clone lacks")
	d.fails("git", "cat-file", "-e", d.culprit)

	forge.change(func() {
		forge.refusal = func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Ratelimit-Remaining", "0")
			w.Header().Set("X-Ratelimit-Reset", "1798800000")
			refuse(w, http.StatusForbidden, "API rate limit exceeded for user ID 1.")
		}
	})
	d.wantRefusal("--ci 3", "rate limit is reached", "try again after ")

	d.sh("rm ~/.config/gh/hosts.yml")
	d.wantRefusal("--ci 3", "gh auth login")
}

// The real glab talks to a server that follows GitLab's documented API.
func TestAPipelineOnGitLab(t *testing.T) {
	t.Parallel()
	d := newRedDemo(t)
	pipeline := func(id int, sha, status string) object {
		address := fmt.Sprint("https://code.example/team/web/shop/-/pipelines/", id)
		return object{"id": id, "sha": sha, "ref": "topic", "status": status, "web_url": address}
	}
	failed := pipeline(8, d.culprit, "failed")
	answers := map[string]any{
		"merge_requests":             []object{{"iid": 5}},
		"merge_requests/5/pipelines": []object{failed},
		"pipelines":                  []object{pipeline(7, d.sh("git rev-parse HEAD~2"), "success")},
		"pipelines/8":                failed,
		"pipelines/9":                pipeline(9, d.culprit, "running"),
		"pipelines/8/jobs":           []object{{"id": 80, "name": "test"}, {"id": 81, "name": "lint", "allow_failure": true}},
	}

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path, _ := strings.CutPrefix(r.URL.EscapedPath(), "/api/v4/projects/team%2Fweb%2Fshop/")
		switch {
		case r.Header.Get("Private-Token") != "dummy-token":
			refuse(w, http.StatusUnauthorized, "401 Unauthorized")
		case path == "jobs/80/trace":
			fmt.Fprint(w, "section_start:1798800000:step_script\r\x1b[0K\x1b[32;1m$ go test ./...\x1b[0;m\n", d.log, "\n")
		case answers[path] != nil:
			answerWith(w, answers[path])
		default:
			refuse(w, http.StatusNotFound, "404 Not found")
		}
	}))
	t.Cleanup(server.Close)

	d.addToPath(program(t, "glab"))
	d.write(".config/glab-cli/config.yml", fmt.Sprintf(`check_update: false
telemetry: false
hosts:
  code.example: {user: dev, token: dummy-token, api_protocol: http, api_host: %q}
`, server.Listener.Addr()))
	d.reachOverSSH(d.home + "/origin.git")
	d.sh("chmod 600 ~/.config/glab-cli/config.yml && git remote set-url origin git@code.example:team/web/shop.git")

	for _, run := range []string{"--ci", "--ci https://code.example/team/web/shop/-/pipelines/8"} {
		d.wantText(d.triage(run), "pipelines/8", "2 commits since the last passing run", d.culprit[:7]+" most likely caused this failure")
	}
	d.wantRefusal("--ci 9", "run 9 is still going")
	d.wantRefusal("--ci 10", "404", "glab auth status")
}

func TestARunOnGitea(t *testing.T) {
	t.Parallel()
	forge := startGitea(newSandbox(t))
	d := newRedDemo(t)
	forge.logIn(d.sandbox, forge.token)
	d.sh("git remote set-url origin " + forge.newRepository("shop") + " && git push -q origin origin/main:refs/heads/main")
	runner := forge.newRunner()

	d.write("shop/.gitea/workflows/test.yml", "on: [push]\njobs: {test: {runs-on: host, steps: [{run: go test ./...}]}}\n")
	d.sh("git add .gitea && git commit -qm 'Run the tests' && git push -q origin topic")
	task := runner.takeTask()
	d.wantRefusal("--ci", "run 1 is still going")

	runner.fail(task, d.log)
	for _, run := range []string{"--ci", "--ci 1", "--ci " + forge.url() + "/dev/shop/actions/runs/1/jobs/0"} {
		d.wantText(d.triage(run), "/dev/shop/actions/runs/1", d.culprit[:7]+" most likely caused this failure")
	}

	// A pull request's run belongs to no branch.
	d.sh("sed -i s/push/pull_request/ .gitea/workflows/test.yml && git commit -qam 'Test pull requests' && git push -q origin topic")
	forge.await("POST", "/repos/dev/shop/pulls", object{"head": "topic", "base": "main", "title": "Round tax"})
	runner.fail(runner.takeTask(), d.log)
	d.wantText(d.triage("--ci"), "/dev/shop/actions/runs/2", "6 commits of the pull request", d.culprit[:7]+" most likely")

	d.sh("rm ~/.git-credentials")
	d.wantRefusal("--ci", "GITEA_TOKEN")
	d.env = append(d.env, "GITEA_TOKEN="+forge.newToken("read:repository"))
	d.wantText(d.triage("--ci"), d.culprit[:7]+" most likely")
}

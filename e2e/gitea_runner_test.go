//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"strings"
	"time"
)

// giteaRunner speaks Gitea's protocol for runners, and reports a log in place of running a job.
type giteaRunner struct {
	*gitea
	UUID, Token string
}

func (g *gitea) newRunner() *giteaRunner {
	token := decode[struct{ Token string }](g.machine, g.await("POST", "/repos/dev/shop/actions/runners/registration-token", nil)).Token

	runner := &giteaRunner{gitea: g}
	answer := runner.send("Register", object{"name": "test", "token": token, "labels": []string{"host"}})
	login := decode[struct{ Runner struct{ UUID, Token string } }](g.machine, answer).Runner
	runner.UUID, runner.Token = login.UUID, login.Token
	return runner
}

// takeTask waits for a job, and returns its id.
func (r *giteaRunner) takeTask() string {
	for deadline := time.Now().Add(commandLimit / 4); time.Now().Before(deadline); time.Sleep(250 * time.Millisecond) {
		if id := decode[struct{ Task struct{ ID string } }](r.machine, r.send("FetchTask", object{})).Task.ID; id != "" {
			return id
		}
	}
	r.machine.t.Fatal("Gitea has no job for the runner")
	return ""
}

func (r *giteaRunner) fail(task, log string) {
	now := time.Now().UTC().Format(time.RFC3339)
	var rows []object
	for line := range strings.SplitSeq(log, "\n") {
		rows = append(rows, object{"time": now, "content": line})
	}

	r.send("UpdateLog", object{"taskId": task, "index": 0, "rows": rows, "noMore": true})
	r.send("UpdateTask", object{"state": object{"id": task, "result": "RESULT_FAILURE", "stoppedAt": now}})
}

func (r *giteaRunner) send(method string, body object) string {
	t := r.machine.t
	t.Helper()
	request, err := http.NewRequest(http.MethodPost, r.url()+"/api/actions/runner.v1.RunnerService/"+method, strings.NewReader(marshal(body)))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "X-Runner-Uuid": {r.UUID}, "X-Runner-Token": {r.Token}}

	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s: %s %v", method, response.Status, answer, err)
	}
	return string(answer)
}

//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// gitHub follows the documented REST API for workflow runs. The real gh reaches it through a socket.
type gitHub struct {
	mutex sync.Mutex
	// runs are oldest first, and a run's id is its place, counted from 1.
	runs []workflowRun
	// refusal, if set, answers every request.
	refusal http.HandlerFunc
}

type workflowRun struct {
	branch, sha string
	// conclusion is empty while it runs.
	conclusion string
	// log is that of each of its two failed jobs. It is empty once it has expired.
	log string
}

const gitHubToken = "dummy-token"

// joinGitHub gives a user the real gh with a login, and a way to the repository behind git@github.com:dev/shop.
func (s *sandbox) joinGitHub(bare string) *gitHub {
	g := &gitHub{}
	socket := filepath.Join(s.home, "github.sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		s.t.Fatal(err)
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: g.routes()}}
	server.Start()
	s.t.Cleanup(server.Close)

	s.write(".config/gh/config.yml", "version: 1\ntelemetry: disabled\nhttp_unix_socket: "+socket+"\n")
	s.write(".config/gh/hosts.yml", "github.com: {user: dev, oauth_token: "+gitHubToken+"}\n")
	s.env = append(s.env, "GH_NO_UPDATE_NOTIFIER=1")
	s.reachOverSSH(bare)
	return g
}

// reachOverSSH makes every address for SSH lead to one repository.
func (s *sandbox) reachOverSSH(bare string) {
	s.write("ssh", "#!/bin/sh\nfor last; do :; done\nexec ${last%% *} "+bare+"\n")
	s.sh("chmod +x ~/ssh && git config --global core.sshCommand ~/ssh && git config --global ssh.variant ssh")
}

func (g *gitHub) change(change func()) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	change()
}

func (g *gitHub) add(run workflowRun) { g.change(func() { g.runs = append(g.runs, run) }) }

func (g *gitHub) routes() http.Handler {
	const actions = "GET /repos/dev/shop/actions/"
	routes := http.NewServeMux()
	withRun := func(pattern string, handle func(http.ResponseWriter, *http.Request, int)) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var id int
			if _, _ = fmt.Sscanf(r.PathValue("id"), "%1d", &id); id < 1 || id > len(g.runs) {
				refuse(w, http.StatusNotFound, "Not Found")
				return
			}
			handle(w, r, id)
		})
	}

	routes.HandleFunc(actions+"runs", func(w http.ResponseWriter, r *http.Request) {
		runs := []object{}
		for i, run := range slices.Backward(g.runs) {
			if run.branch == r.FormValue("branch") {
				runs = append(runs, run.asJSON(i+1))
			}
		}
		answerWith(w, object{"total_count": len(runs), "workflow_runs": runs})
	})
	withRun(actions+"runs/{id}", func(w http.ResponseWriter, _ *http.Request, id int) {
		answerWith(w, g.runs[id-1].asJSON(id))
	})

	// A job's id starts with its run's.
	withRun(actions+"runs/{id}/jobs", func(w http.ResponseWriter, _ *http.Request, id int) {
		var jobs []object
		for i, conclusion := range []string{"success", "failure", "failure"} {
			jobs = append(jobs, object{"id": 10*id + i, "name": fmt.Sprint("test ", i), "status": "completed", "conclusion": conclusion})
		}
		answerWith(w, object{"total_count": len(jobs), "jobs": jobs})
	})
	withRun(actions+"jobs/{id}/logs", func(w http.ResponseWriter, r *http.Request, id int) {
		if g.runs[id-1].log == "" {
			refuse(w, http.StatusGone, "Server Error")
			return
		}
		http.Redirect(w, r, "https://logs.example/"+r.PathValue("id"), http.StatusFound)
	})
	withRun("GET logs.example/{id}", func(w http.ResponseWriter, _ *http.Request, id int) {
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprint(w, "\ufeff")
		for line := range strings.Lines("##[group]Run go test ./...\n\x1b[36;1mgo test ./...\x1b[0m\n##[endgroup]\n" + g.runs[id-1].log + "\n") {
			fmt.Fprint(w, "2026-12-01T10:00:00.0000000Z ", line)
		}
	})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.change(func() {
			switch {
			case g.refusal != nil:
				g.refusal(w, r)
			case r.Host == "api.github.com" && r.Header.Get("Authorization") != "token "+gitHubToken:
				refuse(w, http.StatusUnauthorized, "Bad credentials")
			default:
				routes.ServeHTTP(w, r)
			}
		})
	})
}

func (r workflowRun) asJSON(id int) object {
	repository := object{"full_name": "dev/shop"}
	run := object{
		"id": id, "name": "Test", "path": ".github/workflows/test.yml", "head_branch": r.branch, "head_sha": r.sha,
		"html_url": fmt.Sprint("https://github.com/dev/shop/actions/runs/", id), "pull_requests": []object{},
		"status": "in_progress", "conclusion": nil, "repository": repository, "head_repository": repository,
	}
	if r.conclusion != "" {
		run["status"], run["conclusion"] = "completed", r.conclusion
	}
	return run
}

func answerWith(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // the client reports a broken answer
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	answerWith(w, object{"message": message})
}

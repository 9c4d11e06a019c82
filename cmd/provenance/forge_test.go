package main

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"provenance/internal/base/files"
)

func init() {
	// forge serves the repositories in $WORK at $FORGE, on loopback. Any login may read and write. Without one,
	// a repository can be read only while it has a file called public. One with a file called busy then answers 503.
	scriptCommands["forge"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		git, err := exec.LookPath("git")
		ts.Check(err)
		work := ts.Getenv("WORK")
		backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{
			"GIT_PROJECT_ROOT=" + work, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=dev", "GIT_CONFIG_NOSYSTEM=1",
		}}

		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			repository, _, _ := strings.Cut(r.URL.Path, ".git/")
			has := func(name string) bool { return files.Exists(filepath.Join(work, repository+".git", name)) }

			switch _, _, hasLogin := r.BasicAuth(); {
			case hasLogin || (has("public") && !strings.Contains(r.URL.String(), "receive-pack")):
				backend.ServeHTTP(w, r)
			case has("busy"):
				w.WriteHeader(http.StatusServiceUnavailable)
			default:
				w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
				w.WriteHeader(http.StatusUnauthorized)
			}
		}))
		ts.Defer(server.Close)
		ts.Setenv("FORGE", server.URL)
	}

	// eventually PROGRAM ARGS... runs a program until it succeeds, for what goes on behind git.
	scriptCommands["eventually"] = func(ts *testscript.TestScript, _ bool, args []string) {
		for giveUp := time.Now().Add(2 * time.Minute); ts.Exec(args[0], args[1:]...) != nil; {
			if time.Now().After(giveUp) {
				ts.Fatalf("it never succeeded")
			}
			time.Sleep(100 * time.Millisecond)
		}
	}
}

package forge

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"provenance/internal/base/hint"
	"provenance/internal/testenv"
)

// The tests in e2e have a real Gitea. This has what only GitHub does: pages, and a token that is no user.
func TestABotFindsItsCommentOnALaterPage(t *testing.T) {
	const others = `[{"id": 1, "body": "<!-- provenance -->", "user": {"login": "dev", "type": "User"}},
		{"id": 2, "body": "Coverage fell.", "user": {"login": "github-actions[bot]", "type": "Bot"}}]`
	const ours = `[{"id": 3, "body": "<!-- provenance -->\nold", "user": {"login": "github-actions[bot]", "type": "Bot"}}]`

	routes := http.NewServeMux()
	routes.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	routes.HandleFunc("GET /repos/dev/shop/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("page") == "1" {
			w.Header().Set("Link", `<?page=2>; rel="next"`)
			fmt.Fprint(w, others)
		} else {
			fmt.Fprint(w, ours)
		}
	})
	routes.HandleFunc("PATCH /repos/dev/shop/issues/comments/{id}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"html_url": "comment %s"}`, r.PathValue("id"))
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	request := PullRequest{api: api{send: overHTTP(server.URL, "token dummy")}, repository: "dev/shop", Number: 7}
	if got, err := request.KeepComment(t.Context(), "new"); got != "comment 3" || err != nil {
		t.Errorf("got %q, %v; want comment 3", got, err)
	}
}

func TestARunCommentsOnAForksPullRequest(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /repos/dev/shop/pulls", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"number": 6, "head": {"sha": "other"}}, {"number": 7, "head": {"sha": "tip"}}]`)
	})
	routes.HandleFunc("GET /repos/dev/shop/issues/{number}/comments", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "[]")
	})
	routes.HandleFunc("POST /repos/dev/shop/issues/{number}/comments", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"html_url": "on %s"}`, r.PathValue("number"))
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	path := filepath.Join(testenv.Isolate(t), "event.json")
	t.Setenv("GITHUB_EVENT_PATH", path)
	t.Setenv("GITHUB_API_URL", server.URL)
	t.Setenv("GITHUB_REPOSITORY", "dev/shop")
	t.Setenv("GITHUB_TOKEN", "dummy")

	for run, want := range map[string]string{
		`"head_sha": "tip", "pull_requests": []`:                                      "on 7",
		`"head_sha": "own", "pull_requests": [{"number": 8, "head": {"sha": "own"}}]`: "on 8",
		`"head_sha": "outdated", "pull_requests": []`:                                 "",
	} {
		testenv.WriteFile(t, path, `{"workflow_run": {"event": "pull_request", `+run+`}}`)
		request, err := OfJob()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := request.KeepComment(t.Context(), "new"); got != want || errors.Is(err, ErrNoPullRequest) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", run, got, err, want)
		}
	}
}

func TestARateLimitIsNotBlamedOnPermissions(t *testing.T) {
	for message, wantHint := range map[string]string{
		"API rate limit exceeded":                "again later",
		"Resource not accessible by integration": "pull-requests: write",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, `{"message": %q}`, message)
		}))
		forge := api{send: overHTTP(server.URL, "token dummy"), howToLogIn: "give it 'pull-requests: write'"}
		request := PullRequest{api: forge, repository: "dev/shop", Number: 7}
		_, err := request.KeepComment(t.Context(), "new")
		server.Close()

		if err == nil || !strings.Contains(err.Error(), message) || !strings.Contains(hint.Of(err), wantHint) {
			t.Errorf("%s: got %v; %s", message, err, hint.Of(err))
		}
	}
}

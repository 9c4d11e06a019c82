package forge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

// The tests in e2e have a real Gitea. This has what only GitHub does: pages, and a token that is no user.
func TestABotFindsItsCommentOnALaterPage(t *testing.T) {
	const others = `[{"id": 1, "body": "<!-- provenance -->", "user": {"login": "dev", "type": "User"}},
		{"id": 2, "body": "Coverage fell.", "user": {"login": "github-actions[bot]", "type": "Bot"}}]`
	const ours = `[{"id": 3, "body": "<!-- provenance -->\nold", "user": {"login": "github-actions[bot]", "type": "Bot"}}]`

	api := http.NewServeMux()
	api.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	api.HandleFunc("GET /repos/dev/shop/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("page") == "1" {
			w.Header().Set("Link", `<?page=2>; rel="next"`)
			fmt.Fprint(w, others)
		} else {
			fmt.Fprint(w, ours)
		}
	})
	api.HandleFunc("PATCH /repos/dev/shop/issues/comments/{id}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"html_url": "comment %s"}`, r.PathValue("id"))
	})
	server := httptest.NewServer(api)
	defer server.Close()

	request := PullRequest{api: server.URL, repository: "dev/shop", token: "dummy", Number: 7}
	if got, err := request.KeepComment(t.Context(), "new"); got != "comment 3" || err != nil {
		t.Errorf("got %q, %v; want comment 3", got, err)
	}
}

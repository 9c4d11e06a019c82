//go:build e2e

package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
)

func TestTheSkillsDescriptionReachesTheModel(t *testing.T) {
	const prompt, description = "Say hello.", "behind a commit or a line"

	each(t, []agent{omp18, claudeCode, codex, opencode2}, func(t *testing.T, a agent) {
		s := newSandbox(t)
		model, err := url.Parse(s.serveModel(plays{prompt: {finish("Hello.")}}))
		if err != nil {
			t.Fatal(err)
		}

		var wasSent atomic.Bool
		listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if bytes.Contains(body, []byte(description)) {
				wasSent.Store(true)
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			httputil.NewSingleHostReverseProxy(model).ServeHTTP(w, r)
		}))
		t.Cleanup(listener.Close)

		s.addToPath(npmTool(t, a.release, a.executable))
		a.configure(s, listener.URL)
		s.run("provenance", "setup", "--yes", "--no-archive")
		s.start(a, prompt)

		if !wasSent.Load() {
			t.Error("no request had the skill's description")
		}
	})
}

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
	const prompt = "Say hello."

	each(t, []agent{omp18, claudeCode, codex, opencode2}, func(t *testing.T, a agent) {
		s := newSandbox(t)
		model, err := url.Parse(s.serveModel(plays{prompt: {finish("Hello.")}}))
		if err != nil {
			t.Fatal(err)
		}

		// To the scripted model, Codex lists every skill without its description, even its own.
		want := "behind a commit or a line"
		if a.release == codex.release {
			want = "provenance/SKILL.md"
		}

		var wasSent atomic.Bool
		listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if bytes.Contains(body, []byte(want)) {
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
			t.Errorf("no request had %q", want)
		}
	})
}

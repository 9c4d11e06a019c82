package publish

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"

	"provenance/internal/share/sharetest"
	"provenance/internal/testenv"
)

func TestAnSSHRemoteIsTriedOverHTTPS(t *testing.T) {
	origin := sharetest.NewOrigin(t)
	web := httptest.NewTLSServer(&cgi.Handler{
		Path: sharetest.Must(exec.LookPath("git"))(t), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(origin), "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1"},
	})
	defer web.Close()

	// A test cannot listen on port 443, so the user's proxy leads there.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "forge.invalid:443" {
			t.Errorf("%s was asked", r.Host)
		}
		server := sharetest.Must(net.Dial("tcp", web.Listener.Addr().String()))(t)
		defer server.Close()
		client, _, _ := http.NewResponseController(w).Hijack()
		defer client.Close()

		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, client)
	}))
	defer proxy.Close()

	repo := sharetest.NewClone(t, origin)
	testenv.Git(t, repo.Dir, "config", "--global", "http.proxy", proxy.URL)
	testenv.Git(t, repo.Dir, "config", "--global", "http.sslVerify", "false")
	sharer := newSharer(t, repo, sharetest.NewMemory())

	for path, want := range map[string]error{"origin.git": ErrPublic, "private.git": nil} {
		err := sharer.CheckChoice(t.Context(), Choice{Remote: "git@forge.invalid:" + path}, "enable")
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}

package server

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"provenance/internal/service"
	"provenance/internal/testenv"
)

const (
	password = "open-sesame"
	// treeRoot is the recorded omp session that has subagents at two depths.
	treeRoot = "01a2ae1d-6404-76c4-9a27-6ffddc70e8a0"
)

// newBackend serves the agents' stores under home, and the repository home/shop.
func newBackend(t testing.TB, home string) Backend {
	t.Helper()
	served := service.New(t.Context(), service.Options{Dir: filepath.Join(home, "shop"), Warn: func(err error) { t.Error(err) }})
	t.Cleanup(func() { served.Close() })
	return Backend{Service: served, Version: "test"}
}

// newShop has the recorded omp store, and three commits: a person's, one of a lost session, and one of treeRoot.
func newShop(t testing.TB) Backend {
	t.Helper()
	home := testenv.Isolate(t)
	if err := testenv.CopyStore("omp-18", filepath.Join(home, ".omp/agent"), home); err != nil {
		t.Fatal(err)
	}

	testenv.Git(t, home, "init", "shop")
	for _, message := range []string{
		"Open",
		"Lose\n\nOmp-Session: 01a2ae1d-0000-7000-8000-000000000000",
		"Add the cart\n\nOmp-Session: " + treeRoot,
	} {
		testenv.Git(t, filepath.Join(home, "shop"), "commit", "--allow-empty", "-m", message)
	}
	return newBackend(t, home)
}

func newRequest(target string) *http.Request {
	request := httptest.NewRequest(http.MethodGet, "http://127.0.0.1:7768"+target, nil)
	request.SetBasicAuth("opencode", password)
	return request
}

func (b Backend) answer(request *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	b.Handler(password).ServeHTTP(response, request)
	return response
}

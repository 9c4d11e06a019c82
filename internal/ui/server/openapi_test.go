package server

import (
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers/legacy"
)

func loadDocument(t *testing.T, backend Backend) *openapi3.T {
	document, err := openapi3.NewLoader().LoadFromData(backend.answer(newRequest("/openapi.json")).Body.Bytes())
	if err == nil {
		err = document.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// The document and the handlers must agree on which requests are valid, and on the shape of each answer.
func TestDocumentMatchesHandlers(t *testing.T) {
	backend := plant(t, "Notes", 0)
	document := loadDocument(t, backend)
	router, err := legacy.NewRouter(document)
	if err != nil {
		t.Fatal(err)
	}

	const session = "/api/session/" + treeRoot
	asked := map[string]bool{}
	for status, targets := range map[int][]string{
		http.StatusOK: {
			"/openapi.json", "/api/session", "/api/session?parentID=null&limit=2&order=asc",
			"/api/session?parentID=" + treeRoot,
			session, session + "/events", session + "/events?from=9&limit=1",
			"/api/commit/HEAD", "/api/commit/HEAD~1", "/api/commit/HEAD~2", "/api/commit/HEAD..HEAD",
			"/api/search?q=cart&limit=1&here=true&since=2026-01-01", "/api/search?q=%22",
			"/api/log", "/api/log?limit=2&session=" + treeRoot,
			"/api/blame?file=notes.txt&first=2", "/api/stats?by=model", "/api/diff", "/api/diff?revision=HEAD&blame=true",
		},
		http.StatusBadRequest: {
			"/api/session?parentID=NULL", "/api/session?parentID=a.b",
			"/api/session?limit=0", "/api/session?limit=100001", "/api/session?order=up",
			session + "/events?from=-1", session + "/events?limit=10001", "/api/search", "/api/search?q=a&limit=0",
			"/api/log?limit=0", "/api/blame", "/api/blame?file=notes.txt&first=0", "/api/stats?by=moon",
		},
		http.StatusNotFound: {
			"/api/session/nobody", "/api/session/nobody/events", "/api/commit/nothing", "/api/log?session=nobody",
			"/api/blame?file=../.gitconfig", "/api/blame?file=notes.txt&first=9", "/api/stats?revision=--all",
		},
	} {
		for _, target := range targets {
			request := newRequest(target)
			response := backend.answer(request)
			if response.Code != status {
				t.Errorf("%s: status %d, want %d: %s", target, response.Code, status, response.Body)
			}

			route, parameters, err := router.FindRoute(request)
			if err != nil {
				t.Fatalf("%s: %v", target, err)
			}
			asked[route.Path] = true

			options := &openapi3filter.Options{
				AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true,
			}
			input := &openapi3filter.RequestValidationInput{
				Request: request, Route: route, PathParams: parameters, Options: options,
			}
			err = openapi3filter.ValidateRequest(t.Context(), input)
			if (err != nil) != (status == http.StatusBadRequest) {
				t.Errorf("%s: status %d, but the document says: %v", target, status, err)
			}

			if err := openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
				RequestValidationInput: input, Status: response.Code, Header: response.Header(),
				Body: io.NopCloser(response.Body), Options: options,
			}); err != nil {
				t.Errorf("%s: %v", target, err)
			}
		}
	}

	for pattern := range backend.routes() {
		if !asked[strings.Replace(pattern, "...", "", 1)] {
			t.Errorf("%s is not in the document, or not tried here", pattern)
		}
	}
	if paths := slices.Collect(maps.Keys(document.Paths.Map())); len(paths) != len(backend.routes()) {
		t.Errorf("not all of %q have handlers", paths)
	}
}

func TestEveryListedParameterCounts(t *testing.T) {
	backend := newShop(t)
	plain := backend.answer(newRequest("/api/session")).Body.String()
	for _, parameter := range loadDocument(t, backend).Paths.Value("/api/session").Get.Parameters {
		if backend.answer(newRequest("/api/session?"+parameter.Value.Name+"=zzz")).Body.String() == plain {
			t.Errorf("%s has no effect", parameter.Value.Name)
		}
	}
}

package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"provenance/internal/service"
	"provenance/internal/ui/report"
)

// Serve answers requests on listener until ctx ends, and returns once those under way have ended too.
func (b Backend) Serve(ctx context.Context, listener net.Listener, password string) error {
	handler := b.Handler(password)

	// Each request holds this for reading, so taking it for writing waits for them all.
	var busy sync.RWMutex
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			busy.RLock()
			defer busy.RUnlock()
			handler.ServeHTTP(w, r)
		}),
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
	}

	// Shutdown would wait for the spare connections that a browser opens and never uses.
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports what matters
	err := server.Serve(listener)

	busy.Lock()
	defer busy.Unlock()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// route answers one request. It writes nothing if it returns an error.
type route func(http.ResponseWriter, *http.Request, *service.Request) error

// routes has every path that the OpenAPI document describes.
func (b Backend) routes() map[string]route {
	return map[string]route{
		"/api/session":              listSessions,
		"/api/session/{id}":         getSession,
		"/api/session/{id}/events":  listEvents,
		"/api/commit/{revision...}": showCommit,
		"/api/search":               b.searchSteps,
		"/api/log":                  listCommits,
		"/api/blame":                blameFile,
		"/api/diff":                 showDiff,
		"/api/stats":                countLines,
		"/openapi.json":             b.describeAPI,
	}
}

// Handler returns the read-only HTTP interface. It takes any user name with the password.
func (b Backend) Handler(password string) http.Handler {
	routes := b.routes()
	maps.Copy(routes, b.pages())

	mux := http.NewServeMux()
	for pattern, answer := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			res, err := b.NewRequest()
			if err == nil {
				defer b.release(res)
				err = answer(w, r, res)
			}
			if hasLeft := r.Context().Err() != nil; err != nil && !hasLeft {
				b.writeError(w, r, err)
			}
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { b.writeError(w, r, noSuchPath(r)) })

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")

		switch err := admit(w, r, password); {
		case err != nil:
			b.writeError(w, r, err)
		case isAPI(r):
			mux.ServeHTTP(w, r)
		case r.URL.Query().Has("theme"):
			chooseTheme(w, r)
		default:
			r.URL.Path = cmp.Or(strings.TrimRight(r.URL.Path, "/"), "/")
			mux.ServeHTTP(w, r)
		}
	})
}

// admit returns why a request is refused, if it is.
func admit(w http.ResponseWriter, r *http.Request, password string) error {
	switch {
	case !isLoopback(r.Host):
		return &apiError{
			status:  http.StatusForbidden,
			Tag:     "ForbiddenError",
			Message: fmt.Sprintf("host %.200q is not this machine", r.Host),
			Hint:    "use 127.0.0.1 or localhost",
		}

	case !hasPassword(r, password):
		w.Header().Set("WWW-Authenticate", `Basic realm="provenance", charset="UTF-8"`)
		return &apiError{status: http.StatusUnauthorized, Tag: "UnauthorizedError", Message: "Authentication required"}

	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		return &apiError{
			status:  http.StatusMethodNotAllowed,
			Tag:     "MethodNotAllowedError",
			Message: "this server is read-only",
		}
	}
	return nil
}

// hasPassword compares hashes, so that its time does not even give the password's length away.
func hasPassword(r *http.Request, password string) bool {
	_, given, _ := r.BasicAuth()
	got := sha256.Sum256([]byte(given))
	want := sha256.Sum256([]byte(password))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// isLoopback keeps out a web page whose own name has been pointed at this machine. Any port will
// do, since a tunnel may change it.
func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.EqualFold(host, "localhost") || net.ParseIP(strings.Trim(host, "[]")).IsLoopback()
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	var body bytes.Buffer
	if err := report.JSON(&body, value, false); err != nil {
		return err
	}
	send(w, status, "application/json", body.Bytes())
	return nil
}

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has left can be told nothing
}

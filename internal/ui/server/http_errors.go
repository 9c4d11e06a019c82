package server

import (
	"errors"
	"fmt"
	"net/http"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
	"provenance/sessionstore"
)

// apiError is the body of an answer that failed, in opencode's shape.
type apiError struct {
	status    int
	Tag       string `json:"_tag"`
	Message   string `json:"message"`
	Kind      string `json:"kind,omitempty"`
	SessionID string `json:"sessionID,omitempty"`
	Hint      string `json:"hint,omitempty"`
}

func (e *apiError) Error() string { return e.Message }

// classify gives an error its status, and the tag by which opencode's client knows it.
func classify(err error, r *http.Request) *apiError {
	if known, ok := errors.AsType[*apiError](err); ok {
		return known
	}

	var failure apiError
	switch {
	case errors.Is(err, sessionstore.ErrInvalidCursor):
		failure = apiError{status: http.StatusBadRequest, Tag: "InvalidCursorError"}
	case errors.Is(err, sessionstore.ErrInvalidQuery):
		failure = apiError{status: http.StatusBadRequest, Tag: "InvalidRequestError", Kind: "Query"}
	case errors.Is(err, sessionstore.ErrAmbiguous):
		failure = apiError{status: http.StatusBadRequest, Tag: "InvalidRequestError", Kind: "Params"}
	case errors.Is(err, sessionstore.ErrNotFound):
		failure = apiError{status: http.StatusNotFound, Tag: "SessionNotFoundError", SessionID: r.PathValue("id")}
	case errors.Is(err, git.ErrNoLines):
		failure = apiError{status: http.StatusNotFound, Tag: "FileNotFoundError"}
	case errors.Is(err, git.ErrUnknownRevision), errors.Is(err, git.ErrNoRepository):
		failure = apiError{status: http.StatusNotFound, Tag: "CommitNotFoundError"}
	default:
		failure = apiError{status: http.StatusInternalServerError, Tag: "UnknownError"}
	}

	failure.Message = err.Error()
	failure.Hint = hint.Of(err)
	return &failure
}

func noSuchPath(r *http.Request) error {
	return &apiError{
		status:  http.StatusNotFound,
		Tag:     "NotFoundError",
		Message: fmt.Sprintf("no such path: %.200q", r.URL.Path),
		Hint:    "the pages start at /, and /openapi.json lists the paths of the API",
	}
}

// failureOf also warns of an error that no client caused.
func (b Backend) failureOf(r *http.Request, err error) *apiError {
	failure := classify(err, r)
	if failure.status == http.StatusInternalServerError {
		b.Warn(err)
	}
	return failure
}

func (e *apiError) page() view.Failure { return view.Failure{Message: e.Message, Hint: e.Hint} }

// writeError is for the API, and for a page that failed before it read anything. That says nothing of the
// repository, since the request may lack the password.
func (b Backend) writeError(w http.ResponseWriter, r *http.Request, err error) {
	failure := b.failureOf(r, err)
	if b.wantsPage(r) {
		err = writePage(w, failure.status, failure.page(), report.Frame{Theme: themeOf(r), IsAnonymous: true})
	} else {
		err = writeJSON(w, failure.status, failure)
	}
	if err != nil {
		b.Warn(err)
	}
}

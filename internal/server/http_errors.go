package server

import (
	"errors"
	"net/http"

	"provenance/internal/git"
	"provenance/internal/hint"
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

func classify(err error, r *http.Request) *apiError {
	if known, ok := errors.AsType[*apiError](err); ok {
		return known
	}
	e := &apiError{status: http.StatusInternalServerError, Tag: "UnknownError", Message: err.Error(), Hint: hint.Of(err)}
	switch {
	case errors.Is(err, sessionstore.ErrInvalidCursor):
		e.status, e.Tag = http.StatusBadRequest, "InvalidCursorError"
	case errors.Is(err, sessionstore.ErrInvalidQuery):
		e.status, e.Tag, e.Kind = http.StatusBadRequest, "InvalidRequestError", "Query"
	case errors.Is(err, sessionstore.ErrAmbiguous):
		e.status, e.Tag, e.Kind = http.StatusBadRequest, "InvalidRequestError", "Params"
	case errors.Is(err, sessionstore.ErrNotFound):
		e.status, e.Tag, e.SessionID = http.StatusNotFound, "SessionNotFoundError", r.PathValue("id")
	case errors.Is(err, git.ErrNoLines):
		e.status, e.Tag = http.StatusNotFound, "FileNotFoundError"
	case errors.Is(err, git.ErrUnknownRevision) || errors.Is(err, git.ErrNoRepository):
		e.status, e.Tag = http.StatusNotFound, "CommitNotFoundError"
	}
	return e
}

func (b Backend) writeError(w http.ResponseWriter, r *http.Request, err error) {
	failure := classify(err, r)
	if failure.status == http.StatusInternalServerError {
		b.Warn(err)
	}

	if b.wantsPage(r) {
		err = b.writeFailurePage(w, r, failure)
	} else {
		err = writeJSON(w, failure.status, failure)
	}
	if err != nil {
		b.Warn(err)
	}
}

package server

import (
	"net/http"

	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/resolver"
)

// showDiff passes the gate, since it shows files as they are on disk.
func showDiff(w http.ResponseWriter, r *http.Request, res *service.Request) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}

	diff, err := res.Diff(r.Context(), resolver.Change{
		Revision: values.Get("revision"), Session: values.Get("session"), Paths: values["path"],
		Staged: values.Get("staged") == "true", Blame: values.Get("blame") == "true",
	})
	if err != nil {
		return err
	}

	gate, err := res.NewGate()
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, privacy.Redacted(r.Context(), gate, diff))
}

package main

import (
	"context"

	"provenance/internal/redact"
)

// redactor returns what takes secrets, and the files that provenance.exclude names, out of anything made to travel.
func (a *app) redactor(ctx context.Context) (*redact.Redactor, error) {
	settings, err := a.repo.Settings(ctx)
	if err != nil {
		return nil, err
	}
	return redact.New(settings["exclude"])
}

package main

import (
	"context"

	"provenance/resolver"
)

// fetcher returns what gets the sessions that are not on this machine, or nil.
func (a *app) fetcher(context.Context) (resolver.Fetcher, error) {
	return nil, nil
}

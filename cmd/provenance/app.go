package main

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"provenance/agent"
	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/privacy/redact"
	"provenance/internal/session/archive"
	"provenance/internal/share/fetch"
	"provenance/internal/ui/server"
	"provenance/resolver"
	"provenance/sessionstore"
)

// app holds what commands share. Each part is made on first use, so the hook pays for none of it.
// Its methods are for one goroutine.
type app struct {
	// started is false until the command line has been accepted.
	started bool
	// repo runs git in the current directory.
	repo git.Repo
	// noFetch is the flag --no-fetch.
	noFetch bool
	// localOnly rules out snapshots altogether.
	localOnly bool
	// mustFinish is held during work that Ctrl-C may cancel but must not cut short, such as restoring a checkout.
	mustFinish sync.Mutex

	loadedSettings git.Settings
	openStore      *sessionstore.Store
	// closers run, last first, when the command ends.
	closers []func() error
}

func (a *app) close() {
	for _, closer := range slices.Backward(a.closers) {
		if err := closer(); err != nil {
			warn(err)
		}
	}
	a.closers = nil
}

func (a *app) settings(ctx context.Context) (settings git.Settings, err error) {
	if a.loadedSettings == nil {
		a.loadedSettings, err = a.repo.Settings(ctx)
	}
	return a.loadedSettings, err
}

// store returns the user's index, not yet refreshed.
func (a *app) store(ctx context.Context) (*sessionstore.Store, error) {
	if a.openStore != nil {
		return a.openStore, nil
	}
	agents, err := a.agents(ctx)
	if err != nil {
		return nil, err
	}

	// A command may refresh twice, and a server does so all the time.
	var warned sync.Map
	a.openStore, err = sessionstore.Open(sessionstore.Options{
		Path:     sessionstore.DefaultPath(),
		Sources:  archive.Default().Behind(agent.Sources(agents)),
		Progress: progressBar("indexing", 1000),
		Warn: func(err error) {
			if _, repeated := warned.LoadOrStore(err.Error(), true); !repeated {
				warn(err)
			}
		},
	})
	if err != nil {
		return nil, err
	}

	a.closers = append(a.closers, a.openStore.Close)
	return a.openStore, nil
}

// resolver returns a new resolver for the current directory, which lasts until the command ends.
func (a *app) resolver(ctx context.Context) (*resolver.Resolver, error) {
	store, err := a.store(ctx)
	if err != nil {
		return nil, err
	}
	settings, err := a.settings(ctx)
	if err != nil {
		return nil, err
	}

	r := &resolver.Resolver{
		Store:       store,
		NoFetch:     a.noFetch,
		Checks:      settings["check"],
		CacheDir:    cacheDir(),
		SignOfAgent: agent.SignIn,
		RetentionOf: func(name string) string {
			agents, _ := a.agents(ctx) // the store was opened with them
			if at := slices.IndexFunc(agents, func(known agent.Agent) bool { return known.Name() == name }); at >= 0 {
				return agents[at].Retention()
			}
			return ""
		},
		Progress: progressBar("reading", 20),
		Warn: func(err error) {
			// Only at the end is it known whether a failed search is a warning or the error.
			if !errors.As(err, new(resolver.SearchError)) {
				warnWithCure(err)
			}
		},
	}
	a.closers = append(a.closers, r.Close)

	if !a.localOnly {
		r.Fetcher = a.fetcher()
	}
	return r, nil
}

// cacheDir is that of the index, and empty if that has no place.
func cacheDir() string {
	if index := sessionstore.DefaultPath(); index != "" {
		return filepath.Dir(index)
	}
	return ""
}

func (a *app) addNoFetchFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.noFetch, "no-fetch", false, "use only what is on this machine")
}

// fetcher returns what gets the sessions that are not on this machine.
func (a *app) fetcher() resolver.Fetcher {
	return fetch.Fetcher{Repo: a.repo, Prompts: prompts()}
}

// redactor returns what takes secrets, and the files that provenance.exclude names, out of anything made to travel.
func (a *app) redactor(ctx context.Context) (*redact.Redactor, error) {
	settings, err := a.repo.Settings(ctx)
	if err != nil {
		return nil, err
	}
	return redact.New(settings["exclude"])
}

// gate returns what a result must pass before it is written in a form that is made to travel.
func (a *app) gate(ctx context.Context) (*privacy.Gate, error) {
	redactor, err := a.redactor(ctx)
	if err != nil {
		return nil, err
	}
	store, err := a.store(ctx)
	if err != nil {
		return nil, err
	}
	return privacy.NewGate(redactor, store), nil
}

func (a *app) backend(ctx context.Context) (server.Backend, error) {
	resolver, err := a.resolver(ctx)
	if err != nil {
		return server.Backend{}, err
	}
	index, err := a.searchIndex(ctx)
	if err != nil {
		return server.Backend{}, err
	}

	redactor := sync.OnceValues(func() (*redact.Redactor, error) { return a.redactor(ctx) })
	return server.Backend{Resolver: *resolver, Redactor: redactor, Search: index, Version: version(), Warn: warn}, nil
}

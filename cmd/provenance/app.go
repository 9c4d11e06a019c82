package main

import (
	"context"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/internal/share/fetch"
)

// app is the state of one command line. Its methods are for one goroutine.
type app struct {
	// started is false until the command line has been accepted.
	started bool
	// repo runs git in the current directory.
	repo git.Repo
	// noFetch is the flag --no-fetch.
	noFetch bool
	// mustFinish is held during work that Ctrl-C may cancel but must not cut short, such as restoring a checkout.
	mustFinish sync.Mutex

	openService *service.Service
	openRequest *service.Request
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

// service returns the one for the current directory.
func (a *app) service(ctx context.Context) *service.Service {
	if a.openService == nil {
		a.openService = service.New(ctx, service.Options{
			Dir: a.repo.Dir, NoFetch: a.noFetch, Warn: warnWithHint, Progress: progressBar,
			Fetcher: fetch.Fetcher{Repo: a.repo, Prompts: prompts()},
		})
		a.closers = append(a.closers, a.openService.Close)
	}
	return a.openService
}

// request returns the command's one question, which lasts until the command ends.
func (a *app) request(ctx context.Context) (r *service.Request, err error) {
	if a.openRequest == nil {
		if a.openRequest, err = a.service(ctx).NewRequest(); err != nil {
			return nil, err
		}
		a.closers = append(a.closers, a.openRequest.Close)
	}
	return a.openRequest, nil
}

// withRequest makes the RunE of a command that needs nothing of its command line but the arguments and its own flags.
func (a *app) withRequest(
	run func(ctx context.Context, r *service.Request, args []string) error,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		r, err := a.request(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), r, args)
	}
}

func (a *app) gate(ctx context.Context) (*privacy.Gate, error) {
	r, err := a.request(ctx)
	if err != nil {
		return nil, err
	}
	return r.NewGate()
}

func (a *app) addNoFetchFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.noFetch, "no-fetch", false, "do not use the network")
}

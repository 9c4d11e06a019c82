// Package service answers what a user can ask, for the commands, the pages, the HTTP API and MCP alike.
//
// A [Service] holds what lasts: the settings, the indexes and the redactor. Each is made on first use, so
// that a hook pays for none of it. A [Request] holds what one question fetches, and has a method for each question.
package service

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"provenance/agent"
	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/privacy/redact"
	"provenance/internal/session/activity"
	"provenance/internal/session/archive"
	"provenance/internal/session/search"
	"provenance/internal/share/fetch"
	"provenance/resolver"
	"provenance/sessionstore"
)

// Options say where a service works, and how it tells of its work.
type Options struct {
	// Dir is a directory of the repository. Empty means the current one.
	Dir string
	// NoFetch forbids every use of the network.
	NoFetch bool
	// Fetcher gets the sessions that are not on this machine.
	Fetcher resolver.Fetcher
	// Warn is told, once, of each thing that could not be read.
	Warn func(error)
	// Progress, if set, returns what is told how far some work has got. Work with fewer than least steps is not worth showing.
	Progress func(work string, least int) func(done, total int)
}

// Service is safe for concurrent use.
type Service struct {
	Options

	// Each of these gives the same answer whenever it is called.
	Settings func() (git.Settings, error)
	Agents   func() ([]agent.Agent, error)
	// Store returns the user's index, not yet refreshed.
	Store func() (*sessionstore.Store, error)
	index func() (*search.Index, error)

	learner func() (*privacy.Learner, error)

	// anyChanged and anyIsGone say what refreshes have seen of transcripts since the caches were last tidied.
	anyChanged, anyIsGone atomic.Bool
	work                  atomic.Pointer[Work]

	mutex   sync.Mutex
	closers []func() error
}

// New returns a service that lasts until it is closed, or ctx ends.
func New(ctx context.Context, options Options) *Service {
	s := &Service{Options: options}
	repo := git.Repo{Dir: options.Dir}

	s.Settings = sync.OnceValues(func() (git.Settings, error) { return repo.Settings(ctx) })
	s.Agents = sync.OnceValues(func() ([]agent.Agent, error) {
		settings, err := s.Settings()
		return agent.All(settings.Paths("store")...), err
	})
	s.Store = sync.OnceValues(s.openStore)
	s.index = sync.OnceValues(s.openIndex)
	s.learner = learnerOfSettings(ctx, repo)
	return s
}

// learnerOfSettings returns a function that keeps its learner until provenance.exclude changes, as it may while a server runs.
// The rules take a while to load, and omp starts without an MCP server that has not answered in a quarter of a second.
func learnerOfSettings(ctx context.Context, repo git.Repo) func() (*privacy.Learner, error) {
	var mutex sync.Mutex
	var learner *privacy.Learner
	var exclude []string

	return func() (*privacy.Learner, error) {
		settings, err := repo.Settings(ctx)
		if err != nil {
			return nil, err
		}

		mutex.Lock()
		defer mutex.Unlock()
		if learner == nil || !slices.Equal(exclude, settings["exclude"]) {
			redactor, err := redact.New(settings["exclude"])
			if err != nil {
				return nil, err
			}
			learner, exclude = privacy.NewLearner(redactor), settings["exclude"]
		}
		return learner, nil
	}
}

// Close releases the indexes.
func (s *Service) Close() (err error) {
	s.tidy()

	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	s.closers = nil
	return err
}

func (s *Service) atClose(closers ...func() error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.closers = append(s.closers, closers...)
}

// tidy takes out of the caches the text of transcripts that have changed or gone.
func (s *Service) tidy() {
	if s.anyChanged.Swap(false) {
		store, _ := s.Store() // it has been refreshed, so it is open
		activity.Prune(context.Background(), CacheDir(), store)
	}

	if s.anyIsGone.Swap(false) {
		index, err := s.index()
		if err == nil {
			err = index.Prune(context.Background())
		}
		if err != nil {
			s.Warn(fmt.Errorf("the search index may still have the text of a session that is gone: %w", err))
		}
	}
}

// CacheDir holds the index and the caches. It is empty if the user has no such directory.
func CacheDir() string {
	if index := sessionstore.DefaultPath(); index != "" {
		return filepath.Dir(index)
	}
	return ""
}

// Work is how far the reading or indexing of some transcripts or commits has got.
type Work struct {
	Name        string
	Done, Total int
}

// Work returns what the service was last told of work that is still under way. It is zero if there is none.
func (s *Service) Work() Work {
	if work := s.work.Load(); work != nil && work.Done < work.Total {
		return *work
	}
	return Work{}
}

func (s *Service) progress(work string, least int) func(done, total int) {
	show := func(int, int) {}
	if s.Progress != nil {
		show = s.Progress(work, least)
	}

	return func(done, total int) {
		s.work.Store(&Work{work, done, total})
		show(done, total)
	}
}

func (s *Service) openStore() (*sessionstore.Store, error) {
	agents, err := s.Agents()
	if err != nil {
		return nil, err
	}

	// A command may refresh twice, and a server does so all the time.
	var warned sync.Map
	store, err := sessionstore.Open(sessionstore.Options{
		Path:     sessionstore.DefaultPath(),
		Sources:  archive.Default().Behind(agent.Sources(agents)),
		Progress: s.progress("indexing", 1000),
		Changed: func(anyIsGone bool) {
			s.anyChanged.Store(true)
			s.anyIsGone.CompareAndSwap(false, anyIsGone)
		},
		Warn: func(err error) {
			if _, repeated := warned.LoadOrStore(err.Error(), true); !repeated {
				s.Warn(err)
			}
		},
	})
	if err == nil {
		s.atClose(store.Close)
	}
	return store, err
}

func (s *Service) openIndex() (*search.Index, error) {
	store, err := s.Store()
	if err != nil {
		return nil, err
	}
	settings, _ := s.Settings() // the store was opened with them
	fetched, err := fetch.OpenFetched(settings.Value("identity"))
	if err != nil {
		return nil, err
	}

	index := &search.Index{Store: store, Fetched: fetched, Progress: s.progress("indexing for search", 20), Warn: s.Warn}
	if dir := CacheDir(); dir != "" {
		index.Path = filepath.Join(dir, "search.db")
	}
	s.atClose(fetched.Close, index.Close)
	return index, nil
}

// Rules say which commands are checks.
func (s *Service) Rules() activity.Rules {
	settings, _ := s.Settings() // whatever has a session to show has read them
	return activity.Rules{Checks: settings["check"]}
}

// Search finds sessions. Given a gate, it matches only what that lets through, and the rest of each result has yet to pass it.
func (s *Service) Search(ctx context.Context, query search.Query, gate *privacy.Gate) (search.Result, error) {
	index, err := s.index()
	if err != nil {
		return search.Result{}, err
	}
	if gate != nil {
		return gate.Search(ctx, index, query)
	}
	return index.Search(ctx, query)
}

func (s *Service) retentionOf(name string) string {
	agents, _ := s.Agents() // the store was opened with them
	if known, found := agent.Named(agents, name); found {
		return known.Retention()
	}
	return ""
}

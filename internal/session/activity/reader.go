package activity

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"provenance/internal/git"
	"provenance/sessionstore"
)

// Reader reads each transcript once, however often it is asked. It is for one goroutine.
type Reader struct {
	Repository *Repository

	rules Rules
	// local is the store of this machine's sessions, whose paths Repository can look up.
	local *sessionstore.Store
	known map[sessionKey]*Session
}

// NewReader returns a reader that gives paths as repo sees them. local has this machine's sessions.
func NewReader(ctx context.Context, repo git.Repo, local *sessionstore.Store, rules Rules) *Reader {
	return &Reader{
		Repository: &Repository{whereabouts: repo.Whereabouts(ctx)},
		rules:      rules,
		local:      local,
		known:      map[sessionKey]*Session{},
	}
}

type sessionKey struct {
	store *sessionstore.Store
	id    string
}

// Tree returns what a root and all its subagents did.
func (r *Reader) Tree(ctx context.Context, store *sessionstore.Store, rootID string) (Tree, error) {
	sessions, err := store.Tree(ctx, rootID)
	if err != nil {
		return nil, err
	}
	return r.Sessions(ctx, store, sessions)
}

// Sessions returns what each of the sessions did. It reads them on every core.
func (r *Reader) Sessions(
	ctx context.Context, store *sessionstore.Store, sessions []sessionstore.Session,
) ([]*Session, error) {
	read := func(session sessionstore.Session) *Session { return r.read(ctx, store, session) }
	return r.gather(ctx, store, sessions, read)
}

// gather calls get for the sessions that are not known yet, and leaves out those for which it returns nil.
func (r *Reader) gather(
	ctx context.Context, store *sessionstore.Store, sessions []sessionstore.Session,
	get func(sessionstore.Session) *Session,
) ([]*Session, error) {
	all := make([]*Session, len(sessions))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, session := range sessions {
		if all[i] = r.known[sessionKey{store, session.ID}]; all[i] == nil {
			readers.Go(func() error {
				if all[i] = get(session); all[i] != nil {
					r.locate(ctx, store, all[i])
				}
				return ctx.Err()
			})
		}
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}

	all = slices.DeleteFunc(all, func(session *Session) bool { return session == nil })
	for _, session := range all {
		r.known[sessionKey{store, session.ID}] = session
	}
	return all, nil
}

func (r *Reader) read(ctx context.Context, store *sessionstore.Store, session sessionstore.Session) *Session {
	recorder := NewRecorder(session, r.rules)
	for event, err := range store.Events(ctx, session.ID) {
		if err != nil {
			// One unreadable subagent must not cost the answer about the others.
			recorder.Warnings = append(recorder.Warnings, err.Error())
			recorder.Unread = err
			break
		}
		recorder.Add(event)
	}
	return recorder.Session
}

func (r *Reader) locate(ctx context.Context, store *sessionstore.Store, session *Session) {
	root := session.Session
	if session.ParentID != "" && len(session.Edits) > 0 {
		root, _ = store.Get(ctx, session.RootID) // without its root, a subagent is judged by its own paths
	}

	var repository *Repository
	if store == r.local {
		repository = r.Repository
	}
	repository.locate(session, root)
}

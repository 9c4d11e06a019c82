package activity

import (
	"context"
	"sync"
	"weak"

	"provenance/internal/base/cachedb"
	"provenance/internal/base/parallel"
	"provenance/sessionstore"
)

// Reader reads each transcript once, however often it is asked. It is safe for concurrent use.
type Reader struct {
	// Progress, if set, is told how many transcripts have been read of those that have to be.
	Progress func(done, total int)

	rules Rules
	// local is the store of this machine's sessions. Only those are cached.
	local *sessionstore.Store
	cache *cachedb.Entries

	// These are by sessionKey. wholes and talks have a function for each, which loads it once.
	outlines, wholes, talks sync.Map
}

type sessionKey struct {
	store *sessionstore.Store
	id    string
}

// NewReader returns a reader with its cache in a directory, or with none if that is empty. Close must follow.
func NewReader(local *sessionstore.Store, rules Rules, cacheDir string) *Reader {
	return &Reader{rules: rules, local: local, cache: cacheIn(cacheDir)}
}

// Close releases the cache.
func (r *Reader) Close() { r.cache.Close() }

// Outlines returns the outline of each session. One whose transcript cannot be read says so in Unread.
func (r *Reader) Outlines(ctx context.Context, store *sessionstore.Store, sessions []sessionstore.Session) ([]*Outline, error) {
	outlines := make([]*Outline, len(sessions))
	var lacking []string
	for i, session := range sessions {
		if known, isKnown := r.outlines.Load(sessionKey{store, session.ID}); isKnown {
			outlines[i] = known.(*Outline)
		} else if store == r.local {
			lacking = append(lacking, session.ID)
		}
	}

	versions, err := r.local.Versions(ctx, lacking)
	if err != nil {
		return nil, err
	}
	cached := r.cache.Get(outlineEntry, lacking...)
	isCached := func(id string) bool { return cached[id].Value != nil && cached[id].Key == versions[id] }

	toRead := 0
	for _, id := range lacking {
		if !isCached(id) {
			toRead++
		}
	}
	advance := r.progressOf(toRead)

	return outlines, parallel.Each(ctx, sessions, func(i int, session sessionstore.Session) error {
		if outlines[i] != nil {
			return nil
		}

		if outlines[i] = new(Outline); cached[session.ID].Decode(versions[session.ID], outlines[i]) {
			outlines[i].adopt(session)
		} else {
			outlines[i] = r.readOutline(ctx, store, session, versions[session.ID])
			advance()
		}
		outlines[i].version = versions[session.ID]
		r.outlines.Store(sessionKey{store, session.ID}, outlines[i])
		return nil
	})
}

// readOutline also holds on to the whole session. One that can be had from the cache is held only until memory is collected.
func (r *Reader) readOutline(ctx context.Context, store *sessionstore.Store, session sessionstore.Session, version int64) *Outline {
	whole, outline, isSaved := r.read(ctx, store, session, version)

	load := func() *Session { return whole }
	if isSaved {
		recent := weak.Make(whole)
		load = sync.OnceValue(func() *Session {
			if whole := recent.Value(); whole != nil {
				return whole
			}
			return r.load(ctx, store, session)
		})
	}
	r.wholes.LoadOrStore(sessionKey{store, session.ID}, load)
	return outline
}

func (r *Reader) progressOf(total int) (advance func()) {
	var mutex sync.Mutex
	done := 0
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		if done++; r.Progress != nil && done <= total {
			r.Progress(done, total)
		}
	}
}

// Tree returns what a root and all its subagents did.
func (r *Reader) Tree(ctx context.Context, store *sessionstore.Store, rootID string) (Tree, error) {
	sessions, err := store.Tree(ctx, rootID)
	if err != nil {
		return nil, err
	}

	tree := make(Tree, len(sessions))
	return tree, parallel.Each(ctx, sessions, func(i int, session sessionstore.Session) error {
		tree[i] = r.Session(ctx, store, session)
		return nil
	})
}

// Session returns what one session did. If its transcript cannot be read, Unread says so.
func (r *Reader) Session(ctx context.Context, store *sessionstore.Store, session sessionstore.Session) *Session {
	load := sync.OnceValue(func() *Session { return r.load(ctx, store, session) })
	first, _ := r.wholes.LoadOrStore(sessionKey{store, session.ID}, load)
	return first.(func() *Session)()
}

// load takes a session from the cache, or else from its transcript.
func (r *Reader) load(ctx context.Context, store *sessionstore.Store, session sessionstore.Session) *Session {
	var version int64
	if store == r.local {
		versions, _ := store.Versions(ctx, []string{session.ID}) // reading it will fail too
		version = versions[session.ID]

		whole := new(Session)
		if r.cache.Load(session.ID, r.rules.kind(wholeEntry), version, whole) &&
			r.cache.Load(session.ID, spendingEntry, version, &whole.Spending) {
			whole.adopt(session)
			return whole
		}
	}

	whole, _, _ := r.read(ctx, store, session, version)
	return whole
}

// Spending returns that part of [Reader.Session], which is much quicker to get.
func (r *Reader) Spending(ctx context.Context, store *sessionstore.Store, outline *Outline) *Spending {
	var spending Spending
	if store == r.local && r.cache.Load(outline.ID, spendingEntry, outline.version, &spending) {
		return &spending
	}
	return &r.Session(ctx, store, outline.Session).Spending
}

// read reads a transcript, and saves one of this machine's in the cache.
func (r *Reader) read(
	ctx context.Context, store *sessionstore.Store, session sessionstore.Session, version int64,
) (whole *Session, outline *Outline, isSaved bool) {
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

	whole, outline = recorder.Session, recorder.Outline()
	if store == r.local && whole.Unread == nil && ctx.Err() == nil && r.cache.IsOn() {
		r.cache.Put(
			cachedb.NewEntry(session.ID, outlineEntry, version, outline),
			cachedb.NewEntry(session.ID, spendingEntry, version, whole.Spending),
			cachedb.NewEntry(session.ID, r.rules.kind(wholeEntry), version, whole),
		)
		isSaved = r.cache.IsOn()
	}
	return whole, outline, isSaved
}

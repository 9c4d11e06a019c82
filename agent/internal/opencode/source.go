package opencode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"provenance/internal/prompt"
	"provenance/sessionstore"
	"provenance/trailer"
	"provenance/transcript"
)

// A locator is the path of a database, "#" and the id of a session.
func splitLocator(locator string) (path, id string) {
	at := strings.LastIndexByte(locator, '#')
	return locator[:max(at, 0)], locator[at+1:]
}

// entries gathers the sessions of one database, each once, with the version of all its rows.
type entries struct {
	path  string
	list  []sessionstore.Entry
	index map[string]int
}

func newEntries(path string) *entries { return &entries{path: path, index: map[string]int{}} }

func (e *entries) add(s session) {
	if at, ok := e.index[s.id]; ok {
		e.list[at].Version += s.version()
		return
	}
	e.index[s.id] = len(e.list)
	e.list = append(e.list, sessionstore.Entry{Locator: e.path + "#" + s.id, Version: s.version()})
}

// Scan yields the sessions of every database, merged by id.
func (a *Agent) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for _, path := range a.Stores() {
			found := newEntries(path)
			err := a.connection.use(ctx, path, func(db *database) error { return db.eachSession(ctx, "TRUE", nil, found.add) })
			if err != nil && !yield(sessionstore.Entry{}, err) {
				return
			}
			for _, entry := range found.list {
				if !yield(entry, nil) {
					return
				}
			}
		}
	}
}

// Tree takes the id of a subagent too, as a commit has it when the database was locked.
// It returns the tree from every database that has it, and the store keeps the fullest.
func (a *Agent) Tree(ctx context.Context, id, _ string) ([]sessionstore.Entry, error) {
	if !strings.HasPrefix(id, "ses_") {
		return nil, nil
	}

	var found []sessionstore.Entry
	var trouble error
	for _, path := range a.Stores() {
		tree := newEntries(path)
		err := a.connection.use(ctx, path, func(db *database) error { return db.tree(ctx, id, tree) })
		if err == nil {
			found = append(found, tree.list...)
		} else if !errors.Is(err, errNoSession) {
			trouble = err
		}
	}

	if len(found) > 0 {
		return found, nil
	}
	return nil, trouble
}

func (db *database) tree(ctx context.Context, id string, tree *entries) error {
	root, err := db.rootOf(ctx, id)
	for queue, queued := []string{root}, map[string]bool{root: true}; err == nil && len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		err = db.eachSession(ctx, "id = ?1 OR parent_id = ?1", []any{id}, func(s session) {
			if s.id == id {
				tree.add(s)
			} else if !queued[s.id] {
				queue, queued[s.id] = append(queue, s.id), true
			}
		})
	}
	return err
}

// Load reads a session's row, and its first prompt if it has no title yet.
func (a *Agent) Load(ctx context.Context, locator string) (sessionstore.Record, error) {
	path, id := splitLocator(locator)
	if canonical, ok := trailer.ParseID(id); !ok || canonical != id {
		return sessionstore.Record{}, fmt.Errorf("%s: %.80q is not a session id", path, id)
	}
	var record sessionstore.Record
	err := a.connection.use(ctx, path, func(db *database) error {
		s, err := db.session(ctx, id)
		if err != nil {
			return err
		}
		record.Session = sessionstore.Session{
			ID: id, ParentID: s.parent, RootID: id, Agent: a.Name(), Title: s.title,
			Time:      sessionstore.Time{Created: s.created, Updated: s.updated},
			Location:  sessionstore.Location{Directory: s.directory, WorkspaceID: s.workspace},
			ProjectID: s.project, Subpath: s.subpath,
		}
		if s.parent != "" {
			// The title of a subagent is the name that its parent gave the task: "Tax (@general subagent)".
			record.Name, _, _ = strings.Cut(s.title, " (@")
			if record.RootID, err = db.rootOf(ctx, id); err != nil {
				return err
			}
		}
		first, err := db.messages(ctx, id, 1)
		if err != nil || len(first) == 0 {
			return err
		}
		record.FirstEvent = first[0].created
		if s.title == "" || strings.HasPrefix(s.title, "New session - ") {
			return db.titleByPrompt(ctx, &record.Session)
		}
		return nil
	})
	if errors.Is(err, errNoSession) {
		err = sessionstore.ErrNotSession // deleted since the scan
	}
	return record, err
}

func (db *database) titleByPrompt(ctx context.Context, s *sessionstore.Session) error {
	const searched = 8
	head, err := db.messages(ctx, s.ID, searched)
	if err != nil {
		return err
	}

	var r reader
	var title prompt.Title
	for _, ref := range head {
		m, err := db.message(ctx, ref)
		if err != nil {
			return err
		}

		r.read(m)
		r.queue.Drain(func(event transcript.Event, _ error) bool {
			if event.Kind == transcript.Prompt {
				title.Offer(event.Text)
			}
			return true
		})
		if title.Settled() {
			break
		}
	}

	s.Title = cmp.Or(title.String(), s.Title)
	return nil
}

package opencode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"provenance/internal/parse/prompt"
	"provenance/sessionstore"
	"provenance/trailer"
	"provenance/transcript"
)

// Load reads a session's row, and its first prompt if it has no title yet.
func (a *source) Load(ctx context.Context, locator string) (sessionstore.Record, error) {
	path, id := splitLocator(locator)
	if canonical, ok := trailer.ParseID(id); !ok || canonical != id {
		return sessionstore.Record{}, fmt.Errorf("%s: %.80q is not a session id", path, id)
	}

	record := sessionstore.Record{Session: sessionstore.Session{ID: id, RootID: id, Agent: a.Name()}}
	err := a.connection.use(ctx, path, func(db *database) error { return db.describe(ctx, &record) })
	if errors.Is(err, errNoSession) {
		return sessionstore.Record{}, sessionstore.ErrNotSession // deleted since the scan
	}
	return record, err
}

// describe fills in a record that has its ID.
func (db *database) describe(ctx context.Context, record *sessionstore.Record) error {
	s, err := db.session(ctx, record.ID)
	if err != nil {
		return err
	}
	record.ParentID = s.parent
	record.Title = s.title
	record.Time = sessionstore.Time{Created: s.created, Updated: s.updated}
	record.Location = sessionstore.Location{Directory: s.directory, WorkspaceID: s.workspace}
	record.ProjectID = s.project
	record.Subpath = s.subpath
	record.Metadata.Version = s.release

	if s.parent != "" {
		// The title of a subagent is the name that its parent gave the task: "Tax (@general subagent)".
		record.Name, _, _ = strings.Cut(s.title, " (@")
		if record.RootID, err = db.rootOf(ctx, s.id); err != nil {
			return err
		}
	}

	first, err := db.messages(ctx, s.id, 1)
	if err != nil || len(first) == 0 {
		return err
	}
	record.FirstEvent = first[0].created

	if s.title == "" || strings.HasPrefix(s.title, "New session - ") {
		return db.titleByPrompt(ctx, &record.Session)
	}
	return nil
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

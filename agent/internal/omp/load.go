package omp

import (
	"cmp"
	"hash/crc32"
	"path/filepath"
	"strings"
	"sync/atomic"

	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
)

// nameLimit is how far from the end pi's name for a session is looked for.
const nameLimit = 32 << 10

// describe reads a transcript's head and tail, and the headers of a subagent's parent and root.
func (s *store) describe(file *jsonl.File) (sessionstore.Record, error) {
	h, err := readHead(file, (*head).hasTitle)
	if err != nil {
		return sessionstore.Record{}, err
	}

	created := cmp.Or(int64(h.header.Timestamp), h.firstEvent)
	record := sessionstore.Record{FirstEvent: h.firstEvent, Session: sessionstore.Session{
		ID:       h.header.ID,
		Title:    cmp.Or(h.title, h.header.Title, h.prompts.String(), h.injected),
		Time:     sessionstore.Time{Created: created},
		Location: sessionstore.Location{Directory: h.header.Directory},
		Metadata: sessionstore.Metadata{Alias: h.alias},
	}}
	if err := s.place(&record.Session, stemOf(file.Path)); err != nil {
		return sessionstore.Record{}, err
	}

	last, err := jsonl.LastTime(file)
	record.Time.Updated = max(created, last)
	if err == nil && h.byPi {
		record.Agent = "pi"
		err = addPisName(file, &record.Session)
	}
	return record, err
}

// addPisName looks near the end for a name that the user gave.
func addPisName(file *jsonl.File, session *sessionstore.Session) error {
	named, err := jsonl.LastWithin(file, nameLimit, func(entry summary) bool { return entry.Type == "session_info" })
	session.Title = cmp.Or(named.Name, session.Title)
	return err
}

// place fills in where a session stands in its tree.
func (s *store) place(session *sessionstore.Session, stem string) error {
	root := rootStem(stem)
	named, isNamed := idInName(root)
	if stem == root {
		// The name is what the hook stamped.
		session.ID = cmp.Or(named, session.ID)
		session.RootID = session.ID
		return nil
	}

	// A root's file may be gone or damaged while its name still gives the id.
	rootHeader, err := s.rootHeaders.of(root)
	if err != nil && !isNamed {
		return err
	}
	if session.Time.Created != 0 && session.Time.Created < int64(rootHeader.Timestamp) {
		return sessionstore.ErrNotSession // a fork copied it, id and all
	}

	// A grandchild's file repeats its parent's name: Beta/Beta.Gamma.jsonl.
	session.Name = strings.TrimPrefix(filepath.Base(stem), filepath.Base(filepath.Dir(stem))+".")
	session.RootID = cmp.Or(named, rootHeader.ID)
	session.ParentID, err = parentID(stem, root)
	return err
}

// headerCache remembers the last few roots' headers, since a root's subagents are loaded at about the same time.
type headerCache [16]atomic.Pointer[cachedHeader]

type cachedHeader struct {
	stem   string
	header summary
}

func (c *headerCache) of(stem string) (summary, error) {
	slot := &c[crc32.ChecksumIEEE([]byte(stem))%uint32(len(c))]
	if cached := slot.Load(); cached != nil && cached.stem == stem {
		return cached.header, nil
	}

	// A name without an id may be used again for another session.
	header, err := headerOf(stem)
	if _, isNamed := idInName(stem); isNamed && err == nil {
		slot.Store(&cachedHeader{stem, header})
	}
	return header, err
}

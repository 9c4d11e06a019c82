package activity

import (
	"bufio"
	"context"
	"fmt"
	"hash/fnv"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"provenance/internal/base/files"
	"provenance/sessionstore"
)

// cache keeps a file for each session: a line with its outline, and a line with all that it did.
// Most searches need only the first. Whatever goes wrong with a file, the transcript is read instead.
type cache struct {
	// dir is empty if nothing is kept.
	dir string
	// build stands for the program and its rules, either of which may read a transcript differently.
	build    uint64
	versions map[string]int64
}

type cacheHeader struct {
	Build   uint64
	Version int64
	Outline outline
}

func openCache(
	ctx context.Context, dir string, store *sessionstore.Store, sessions []sessionstore.Session, rules Rules,
) (cache, error) {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if dir == "" || err != nil {
		return cache{}, nil
	}
	build := fnv.New64a()
	fmt.Fprint(build, info.Size(), info.ModTime().UnixNano(), rules.Checks)

	ids := make([]string, len(sessions))
	for i, session := range sessions {
		ids[i] = session.ID
	}
	versions, err := store.Versions(ctx, ids)
	return cache{dir, build.Sum64(), versions}, err
}

// load returns a session only if it is wanted. isFresh is false if the transcript has to be read.
func (c cache) load(session sessionstore.Session, isWanted func(outline) bool) (found *Session, isFresh bool) {
	if c.dir == "" {
		return nil, false
	}
	file, err := os.Open(c.fileOf(session.ID))
	if err != nil {
		return nil, false
	}
	defer file.Close()

	lines := bufio.NewReader(file)
	first, _ := lines.ReadBytes('\n')
	var header cacheHeader
	if json.Unmarshal(first, &header) != nil || header.Build != c.build || header.Version != c.versions[session.ID] {
		return nil, false
	}
	if !isWanted(header.Outline) {
		return nil, true
	}

	found = &Session{}
	if json.UnmarshalRead(lines, found) != nil {
		return nil, false
	}
	found.adopt(session)
	return found, true
}

// adopt gives a decoded session and its steps what is not kept.
func (s *Session) adopt(session sessionstore.Session) {
	s.Session = session
	for i := range s.Prompts {
		s.Prompts[i].Session = &s.Session
	}
	for i := range s.Edits {
		s.Edits[i].Session = &s.Session
	}
	for i := range s.Checks {
		s.Checks[i].Session = &s.Session
	}
	for i := range s.Commits {
		s.Commits[i].Session = &s.Session
	}
}

func (c cache) save(session *Session, o outline) {
	if c.dir == "" {
		return
	}

	var content []byte
	for _, value := range []any{cacheHeader{c.build, c.versions[session.ID], o}, session} {
		line, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.OmitZeroStructFields(true))
		if err != nil {
			return
		}
		content = append(append(content, line...), '\n')
	}

	// It holds prompts and code, so it is for the owner only.
	_ = files.Create(c.fileOf(session.ID), content, 0o600)
}

// fileOf takes an id from any source, which may have any character in it.
func (c cache) fileOf(id string) string {
	return filepath.Join(c.dir, url.QueryEscape(id)+cacheExtension)
}

const cacheExtension = ".json"

// prune removes the files of sessions that are gone, at most once a day.
func (c cache) prune(ctx context.Context, store *sessionstore.Store) {
	marker := filepath.Join(c.dir, "pruned")
	if info, err := os.Stat(marker); c.dir == "" || (err == nil && time.Since(info.ModTime()) < 24*time.Hour) {
		return
	}
	_ = files.Create(marker, nil, 0o600)

	var ids []string
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if escaped, isSession := strings.CutSuffix(entry.Name(), cacheExtension); isSession {
			id, _ := url.QueryUnescape(escaped)
			ids = append(ids, id)
		}
	}

	present, err := store.Versions(ctx, ids)
	for _, id := range ids {
		if _, isPresent := present[id]; err == nil && !isPresent {
			_ = os.Remove(c.fileOf(id))
		}
	}
}

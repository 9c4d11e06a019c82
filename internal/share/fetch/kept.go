package fetch

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"filippo.io/age"
	"github.com/go-json-experiment/json"

	"provenance/internal/git"
	"provenance/internal/share/snapshot"
	"provenance/sessionstore"
	"provenance/transcript"
)

// What was fetched is kept in the user's cache, as it was stored, so that search finds it. Every other
// command fetches again, and so never shows a snapshot that was withdrawn. A tree is a directory
// named after its root, with the snapshot's files and a receipt.

const (
	receiptName = "receipt.json"
	// keptAge is how long a tree stays after it was last fetched.
	keptAge = 90 * 24 * time.Hour
)

type receipt struct {
	Commit string `json:"commit"`
	// Directory is the checkout that fetched the tree. It stands for the other machine's directories.
	Directory string             `json:"directory"`
	Manifest  *snapshot.Manifest `json:"manifest"`
}

// keptDir is "" if the user has no cache.
func keptDir() string {
	if index := sessionstore.DefaultPath(); index != "" {
		return filepath.Join(filepath.Dir(index), "fetched")
	}
	return ""
}

func readReceipt(tree string) (r receipt, err error) {
	text, err := os.ReadFile(filepath.Join(tree, receiptName))
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err == nil && r.Manifest == nil {
		err = errors.New("no manifest")
	}
	return r, err
}

// keep brings the cache in line with a fetch. A failure costs only a search's result, so none is reported.
func (s *snapshots) keep(repo git.Repo, tips map[string]snapshot.Tip) {
	directory, _ := filepath.Abs(repo.Dir)
	if checkout, found := git.Locate(directory); found {
		directory = checkout.Top
	}

	for id, t := range tips {
		switch tree := filepath.Join(keptDir(), id); {
		case keptDir() == "" || !snapshot.IsID(id):
		case t.Manifest == nil:
			_ = os.RemoveAll(tree)
		case t.Manifest.Forgotten:
			_ = os.RemoveAll(filepath.Join(keptDir(), t.Manifest.Root))
		case s.sessions[t.Manifest.Root].progress == t.Manifest.RootProgress():
			_ = s.keepTree(receipt{t.Commit, directory, t.Manifest})
		}
	}
}

func (s *snapshots) keepTree(r receipt) error {
	tree := filepath.Join(keptDir(), r.Manifest.Root)
	if old, err := readReceipt(tree); err == nil && old.Commit == r.Commit && old.Directory == r.Directory {
		return os.Chtimes(tree, time.Now(), time.Now())
	}

	if err := os.MkdirAll(keptDir(), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(keptDir(), ".draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)

	for name := range r.Manifest.FileSizes() {
		stored, err := s.stored(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(draft, name), stored, 0o600); err != nil {
			return err
		}
	}
	text, err := snapshot.EncodeLine(r)
	if err := errors.Join(err, os.WriteFile(filepath.Join(draft, receiptName), text, 0o600)); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(tree), os.Rename(draft, tree))
}

// OpenFetched returns a store of the snapshots that earlier commands fetched, not yet refreshed.
// identity is the setting that decrypts them. Those that it cannot are left out.
func OpenFetched(identity string) (*sessionstore.Store, error) {
	identities := sync.OnceValues(func() ([]age.Identity, error) { return snapshot.LoadIdentities(identity) })
	options := sessionstore.Options{Sources: []sessionstore.Source{kept{keptDir(), identity != "", identities}}}
	if entries, _ := os.ReadDir(keptDir()); entries != nil {
		options.Path = keptDir() + ".db"
	}
	return sessionstore.Open(options)
}

// kept is the source of those snapshots. A locator is "ROOT/SESSION".
type kept struct {
	dir         string
	hasIdentity bool
	identities  func() ([]age.Identity, error)
}

func (k kept) Name() string { return "snapshot" }

func (k kept) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		trees, _ := os.ReadDir(k.dir) // there is none before the first fetch
		for _, tree := range trees {
			if info, err := tree.Info(); err == nil && time.Since(info.ModTime()) > keptAge {
				_ = os.RemoveAll(filepath.Join(k.dir, tree.Name())) // if it stays, it is searched once more
			}

			entries, _ := k.Tree(ctx, tree.Name(), "")
			for _, entry := range entries {
				if !yield(entry, nil) {
					return
				}
			}
		}
	}
}

func (k kept) Tree(_ context.Context, root, _ string) (entries []sessionstore.Entry, _ error) {
	r, err := readReceipt(filepath.Join(k.dir, root))
	if err != nil || r.Manifest.Root != root {
		return nil, nil // it is a draft, or the next fetch replaces it
	}

	version := fmt.Sprint(r.Commit, r.Directory, r.Manifest.Encrypted && k.hasIdentity)
	for _, session := range r.Manifest.Sessions {
		entries = append(entries, sessionstore.Entry{Locator: root + "/" + session.ID, Version: version})
	}
	return entries, nil
}

// open returns a session's part of a tree.
func (k kept) open(locator string) (*snapshot.Progress, receipt, error) {
	root, id, _ := strings.Cut(locator, "/")
	r, err := readReceipt(filepath.Join(k.dir, root))
	if err != nil {
		return nil, r, err
	}

	for _, session := range r.Manifest.Sessions {
		if session.ID == id {
			return session, r, nil
		}
	}
	return nil, r, sessionstore.ErrNotSession
}

func (k kept) readerOf(r receipt) snapshot.ReadFunc {
	return func(name string, limit int) ([]byte, error) {
		stored, err := os.ReadFile(filepath.Join(k.dir, r.Manifest.Root, name))
		if err != nil {
			return nil, err
		}
		return snapshot.Decrypt(stored, limit, k.identities)
	}
}

func (k kept) Load(_ context.Context, locator string) (record sessionstore.Record, err error) {
	session, r, err := k.open(locator)
	if err == nil {
		record.Session, err = snapshot.Describe(k.readerOf(r), session, r.Manifest.Root)
	}
	if err != nil {
		return record, sessionstore.ErrNotSession
	}

	record.Location.Directory = r.Directory
	return record, nil
}

func (k kept) Events(_ context.Context, locator string) iter.Seq2[transcript.Event, error] {
	session, r, err := k.open(locator)
	if err != nil {
		return func(yield func(transcript.Event, error) bool) {
			yield(transcript.Event{}, fmt.Errorf("read snapshot: %w", err))
		}
	}
	return snapshot.Events(session, k.readerOf(r))
}

package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"

	"filippo.io/age"

	"provenance/internal/git"
	"provenance/internal/share/snapshot"
	"provenance/sessionstore"
	"provenance/transcript"
)

// snapshots are fetched trees, as the source of a store. A locator is a session's id.
type snapshots struct {
	// spool holds the files as they were stored, so that reading one takes no process.
	spool     *os.File
	spoolSize int64
	files     map[string]extent

	sessions   map[string]fetchedSession
	separate   bool
	identities func() ([]age.Identity, error)
}

// extent is where a file lies in the spool.
type extent struct {
	offset int64
	size   int
}

type fetchedSession struct {
	session   sessionstore.Session
	progress  *snapshot.Progress
	encrypted bool
	covers    []int64
	// commit is the snapshot's tip. It serves as the session's version.
	commit string
}

func newSnapshots(separate bool, identities func() ([]age.Identity, error)) (*snapshots, error) {
	spool, err := os.CreateTemp("", "provenance-")
	if err != nil {
		return nil, err
	}
	return &snapshots{
		spool:      spool,
		files:      map[string]extent{},
		sessions:   map[string]fetchedSession{},
		separate:   separate,
		identities: identities,
	}, nil
}

func (s *snapshots) Close() error { return errors.Join(s.spool.Close(), os.Remove(s.spool.Name())) }

// addAll takes in the trees at the tips of ids, each once, and returns why any id's was not.
func (s *snapshots) addAll(ctx context.Context, repo git.Repo, ids []string, tips map[string]snapshot.Tip) map[string]error {
	failures := map[string]error{}
	var roots, aliases []string
	for _, id := range ids {
		switch t := tips[id]; {
		case t.Manifest == nil:
			failures[id] = cmp.Or(t.Err, errNeverShared)
		case t.Manifest.Root == id:
			roots = append(roots, id)
		default:
			aliases = append(aliases, id)
		}
	}

	// A root's own ref goes before an alias, which may lag behind it.
	resultByRoot := map[string]error{}
	for _, id := range slices.Concat(roots, aliases) {
		root := tips[id].Manifest.Root
		if _, isTried := resultByRoot[root]; !isTried {
			resultByRoot[root] = s.add(ctx, repo, tips[id])
		}
		if err := resultByRoot[root]; err != nil {
			failures[id] = err
		}
	}
	return failures
}

// add takes in a whole tree, or none of it.
func (s *snapshots) add(ctx context.Context, repo git.Repo, t snapshot.Tip) error {
	if t.Manifest.Forgotten {
		return errForgotten
	}
	for _, stored := range t.Manifest.Sessions {
		if other, taken := s.sessions[stored.ID]; taken {
			return fmt.Errorf("it claims session %s, as that of %s does", stored.ID, other.session.RootID)
		}
	}

	if err := s.copyFiles(ctx, repo, t); err != nil {
		return err
	}

	sessions := map[string]fetchedSession{}
	for _, stored := range t.Manifest.Sessions {
		session, err := snapshot.Describe(s.read, stored, t.Manifest.Root)
		if errors.Is(err, snapshot.ErrEncrypted) {
			return err
		} else if err != nil {
			return fmt.Errorf("%s: %w", snapshot.HeaderName(stored.ID), err)
		}
		sessions[stored.ID] = fetchedSession{session, stored, t.Manifest.Encrypted, t.Manifest.Covers, t.Commit}
	}
	maps.Copy(s.sessions, sessions)
	return nil
}

// maxOverhead is what age's header may add to a file, with many post-quantum recipients.
const maxOverhead = 256 << 10

// maxSpooledBytes is the most that the files of one snapshot may take as they are stored.
const maxSpooledBytes = snapshot.MaxSnapshotBytes + snapshot.MaxSessions*snapshot.MaxHeaderBytes

// copyFiles brings a snapshot's files into the spool.
func (s *snapshots) copyFiles(ctx context.Context, repo git.Repo, t snapshot.Tip) error {
	sizes := t.Manifest.FileSizes()
	names, ids, err := listedFiles(t.Tree, sizes)
	if err != nil {
		return err
	}

	start := s.spoolSize
	for file, err := range repo.Objects(ctx, ids) {
		if err != nil {
			return err
		}
		name := names[0]
		names = names[1:]
		if len(file.Data) > sizes[name]+maxOverhead {
			return fmt.Errorf("%s has %d bytes, and may have %d", name, len(file.Data), sizes[name])
		}

		if _, err := s.spool.WriteAt(file.Data, s.spoolSize); err != nil {
			return err
		}
		s.files[name] = extent{s.spoolSize, len(file.Data)}
		s.spoolSize += int64(len(file.Data))

		if s.spoolSize-start > maxSpooledBytes {
			return snapshot.OverLimit("it", snapshot.MaxSnapshotBytes)
		}
	}
	return nil
}

// listedFiles returns the names and object ids of a snapshot's files, which must be just those that sizes has.
func listedFiles(tree git.Object, sizes map[string]int) (names, ids []string, err error) {
	entries, err := tree.Entries()
	if err != nil {
		return nil, nil, err
	}

	for _, entry := range entries {
		if entry.Name == snapshot.ManifestName {
			continue
		}
		isPlainFile := entry.Mode == "100644"
		if sizes[entry.Name] == 0 || !isPlainFile {
			return nil, nil, fmt.Errorf("%.80q is not a file that its manifest lists", entry.Name)
		}
		names = append(names, entry.Name)
		ids = append(ids, entry.ID)
	}

	if len(names) != len(sizes) {
		return nil, nil, fmt.Errorf("it has %d files, and its manifest lists %d", len(names), len(sizes))
	}
	return names, ids, nil
}

func (s *snapshots) stored(name string) ([]byte, error) {
	stored := make([]byte, s.files[name].size)
	_, err := s.spool.ReadAt(stored, s.files[name].offset)
	return stored, err
}

func (s *snapshots) read(name string, limit int) ([]byte, error) {
	stored, err := s.stored(name)
	if err != nil {
		return nil, err
	}
	return snapshot.Decrypt(stored, limit, s.identities)
}

func (s *snapshots) Name() string { return "snapshot" }

func (s *snapshots) Private(rootID string) bool { return s.separate || s.sessions[rootID].encrypted }

func (s *snapshots) Scan(context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for id, fetched := range s.sessions {
			if !yield(sessionstore.Entry{Locator: id, Version: fetched.commit}, nil) {
				return
			}
		}
	}
}

func (s *snapshots) Tree(_ context.Context, rootID, _ string) (entries []sessionstore.Entry, _ error) {
	for id, fetched := range s.sessions {
		if fetched.session.RootID == rootID {
			entries = append(entries, sessionstore.Entry{Locator: id, Version: fetched.commit})
		}
	}
	return entries, nil
}

func (s *snapshots) Load(_ context.Context, id string) (sessionstore.Record, error) {
	return sessionstore.Record{Session: s.sessions[id].session}, nil
}

func (s *snapshots) Events(ctx context.Context, id string) iter.Seq2[transcript.Event, error] {
	return snapshot.Events(s.sessions[id].progress, func(name string, limit int) ([]byte, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return s.read(name, limit)
	})
}

// Covers reports whether a tree was published for the commit that has an author's time, and lacks nothing that led to it.
func (s *snapshots) Covers(rootID string, authorSecond int64) bool {
	return slices.Contains(s.sessions[rootID].covers, authorSecond)
}

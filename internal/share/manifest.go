// Package share publishes redacted snapshots of sessions to a git remote, and fetches them.
// docs/snapshot-format.md describes what is stored.
package share

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"provenance/internal/hint"
	"provenance/sessionstore"
	"provenance/trailer"
	"provenance/transcript"
)

const (
	formatVersion = 1
	manifestName  = "manifest.json"

	// The subjects of our commits let prune tell them apart without their files.
	snapshotSubject  = "Session snapshot"
	tombstoneSubject = "Forgotten session"
)

// The limits of a snapshot, before compression. A writer obeys them too.
const (
	maxSnapshotBytes = 1 << 30
	maxManifestBytes = 16 << 20
	maxChunkBytes    = 8 << 20
	maxHeaderBytes   = 16 << 10
	maxSessions      = 10_000
	maxDepth         = 100
)

// manifest is the one file that is never encrypted, so a writer needs no key to go on from it.
type manifest struct {
	Version   int    `json:"version"`
	Root      string `json:"root"`
	Forgotten bool   `json:"forgotten"`
	Encrypted bool   `json:"encrypted"`
	// Aliases are subagents that a commit names. Each has a ref too, which follows the root's.
	Aliases  []string    `json:"aliases,omitempty"`
	Sessions []*progress `json:"sessions,omitempty"`
}

// progress says how far a session has got.
type progress struct {
	ID       string            `json:"id"`
	ParentID string            `json:"parentID"`
	Time     sessionstore.Time `json:"time"`
	Chunks   []chunk           `json:"chunks,omitempty"`
	Open     []openEvent       `json:"open,omitempty"`
}

type chunk struct {
	Size  int   `json:"size"`
	First int64 `json:"first"`
	// Reached is the last finished event. In a transcript that has it, all before it is published or open.
	Reached mark `json:"reached"`
	// After is the last Reached that the writer's transcript had, and zero if it had none.
	// It is left out of a chunk that simply goes on from the one before, or that has or fills a gap.
	After *mark `json:"after,omitzero"`
}

// mark names an event. The time tells it from what a copy of the session has in the same place.
type mark struct {
	Seq  int64 `json:"seq"`
	Time int64 `json:"time"`
}

// openEvent is one that may yet grow. Size is that of its last record, and zero if it was held back.
type openEvent struct {
	mark
	// Identity is zero if an earlier release wrote the manifest.
	Identity uint32 `json:"identity"`
	Size     int    `json:"size"`
}

// eventKey names an event among those of all the continuations of a session.
type eventKey struct {
	seq      int64
	identity uint32
}

// keyOf goes by a call's id and not by its time, which may move until the call starts to run.
func keyOf(event transcript.Event) eventKey {
	name := cmp.Or(event.CallID, strconv.FormatInt(event.Time, 10))
	return eventKey{event.Seq, crc32.ChecksumIEEE([]byte(string(event.Kind) + " " + name))}
}

func headerName(id string) string { return id + ".session" }

func chunkName(id string, index int) string { return fmt.Sprintf("%s.%06d", id, index+1) }

// encodeLine leaves out zero values, and replaces invalid UTF-8, which a transcript may hold.
func encodeLine(value any) ([]byte, error) {
	line, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.OmitZeroStructFields(true))
	return append(line, '\n'), err
}

var errNewer = errors.New("a newer release wrote it")

// parseManifest reads the manifest that the ref of the session id has.
func parseManifest(data []byte, id string) (*manifest, error) {
	if len(data) > maxManifestBytes {
		return nil, overLimit("its manifest", maxManifestBytes)
	}
	// Another version may give the other fields any shape.
	var versioned struct {
		Version int `json:"version"`
	}
	m := new(manifest)
	err := json.Unmarshal(data, &versioned)
	if versioned.Version > formatVersion {
		return nil, hint.Wrap(fmt.Errorf("%w, in format version %d; this one reads version %d", errNewer, versioned.Version, formatVersion), "upgrade provenance")
	}
	if err == nil {
		err = json.Unmarshal(data, m)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %.200w", manifestName, err)
	case m.Version != formatVersion:
		return nil, fmt.Errorf("its manifest has the unknown version %d", m.Version)
	case m.Root != id && !slices.Contains(m.Aliases, id):
		return nil, fmt.Errorf("it is that of another session, %.80q", m.Root)
	}
	return m, m.check()
}

func overLimit(what string, limit int) error {
	return fmt.Errorf("%s is over the limit of %d MiB", what, limit>>20)
}

func (m *manifest) check() error {
	if len(m.Sessions) > maxSessions {
		return fmt.Errorf("it has %d sessions, over the limit of %d", len(m.Sessions), maxSessions)
	}
	ids, parents := append([]string{m.Root}, m.Aliases...), map[string]string{}
	for _, session := range m.Sessions {
		if session == nil {
			return errors.New("a session in its manifest is null")
		}
		if _, twice := parents[session.ID]; twice {
			return fmt.Errorf("it lists session %.80q twice", session.ID)
		}
		ids, parents[session.ID] = append(ids, session.ID), session.ParentID
	}
	for i, id := range ids {
		if !isID(id) {
			return fmt.Errorf("%.80q is not a session id", id)
		}
		if m.Forgotten && i <= len(m.Aliases) {
			continue
		}
		if err := checkAncestry(id, m.Root, parents); err != nil {
			return err
		}
	}
	return m.checkSizes()
}

func isID(text string) bool {
	id, ok := trailer.ParseID(text)
	return ok && id == text
}

func checkAncestry(id, root string, parents map[string]string) error {
	for at, depth := id, 0; depth <= maxDepth; depth++ {
		parent, listed := parents[at]
		switch {
		case !listed:
			return fmt.Errorf("it lacks session %.80q", at)
		case parent == "" && at == root:
			return nil
		case parent == "":
			return fmt.Errorf("session %s is not under its root", id)
		}
		at = parent
	}
	return fmt.Errorf("the parents of session %s form a loop, or go deeper than the limit of %d", id, maxDepth)
}

func (m *manifest) checkSizes() error {
	total := 0
	for _, session := range m.Sessions {
		for i, chunk := range session.Chunks {
			if chunk.Size <= 0 || chunk.Size > maxChunkBytes {
				return fmt.Errorf("chunk %s has the size %d; the limit is %d MiB", chunkName(session.ID, i), chunk.Size, maxChunkBytes>>20)
			}
			if total += chunk.Size; total > maxSnapshotBytes {
				return overLimit("it", maxSnapshotBytes)
			}
		}
	}
	return nil
}

// fileSizes returns how large the text of each file beside the manifest may be.
func (m *manifest) fileSizes() map[string]int {
	sizes := map[string]int{}
	for _, session := range m.Sessions {
		sizes[headerName(session.ID)] = maxHeaderBytes
		for i, chunk := range session.Chunks {
			sizes[chunkName(session.ID, i)] = chunk.Size
		}
	}
	return sizes
}

func isAgentName(name string) bool {
	return name != "" && len(name) <= 32 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

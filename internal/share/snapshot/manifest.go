package snapshot

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"provenance/sessionstore"
	"provenance/transcript"
)

// The format that this release writes, and the file that says so.
const (
	FormatVersion = 1
	ManifestName  = "manifest.json"
)

// The subjects of our commits let prune tell them apart without their files.
const (
	SnapshotSubject  = "Session snapshot"
	TombstoneSubject = "Forgotten session"
)

// The limits of a snapshot, before compression. A writer obeys them too.
const (
	MaxSnapshotBytes = 1 << 30
	maxManifestBytes = 16 << 20
	maxChunkBytes    = 8 << 20
	MaxHeaderBytes   = 16 << 10
	MaxSessions      = 10_000
	maxDepth         = 100
)

// Manifest is the one file that is never encrypted, so a writer needs no key to go on from it.
type Manifest struct {
	Version   int    `json:"version"`
	Root      string `json:"root"`
	Forgotten bool   `json:"forgotten"`
	Encrypted bool   `json:"encrypted"`
	// Aliases are subagents that a commit names. Each has a ref too, which follows the root's.
	Aliases  []string    `json:"aliases,omitempty"`
	Sessions []*Progress `json:"sessions,omitempty"`
	// Covers has the author's second of each commit for which the tree was published with nothing left out.
	Covers []int64 `json:"covers,omitempty"`
}

// addAliases reports whether any was new.
func (m *Manifest) addAliases(aliases []string) bool {
	before := len(m.Aliases)
	for _, alias := range aliases {
		if !slices.Contains(m.Aliases, alias) {
			m.Aliases = append(m.Aliases, alias)
		}
	}
	return len(m.Aliases) > before
}

// Progress says how far a session has got.
type Progress struct {
	ID       string            `json:"id"`
	ParentID string            `json:"parentID"`
	Time     sessionstore.Time `json:"time"`
	// Learned is when the last step ended that the writer had searched for secrets, published or not.
	Learned int64       `json:"learned,omitzero"`
	Chunks  []chunk     `json:"chunks,omitempty"`
	Open    []openEvent `json:"open,omitempty"`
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
	// Unpushed says that the record lacks the code of a commit that was only on a local branch.
	Unpushed bool `json:"unpushed,omitzero"`
}

// eventKey names an event among those of all the branches of a session.
type eventKey struct {
	seq      int64
	identity uint32
}

// keyOf goes by a call's id and not by its time, which may move until the call starts to run.
func keyOf(event transcript.Event) eventKey {
	name := cmp.Or(event.CallID, strconv.FormatInt(event.Time, 10))
	return eventKey{event.Seq, crc32.ChecksumIEEE([]byte(string(event.Kind) + " " + name))}
}

// HeaderName is that of the file which describes a session.
func HeaderName(id string) string { return id + ".session" }

func chunkName(id string, index int) string { return fmt.Sprintf("%s.%06d", id, index+1) }

// EncodeLine leaves out zero values, and replaces invalid UTF-8, which a transcript may hold.
func EncodeLine(value any) ([]byte, error) {
	line, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.OmitZeroStructFields(true))
	return append(line, '\n'), err
}

// FileSizes returns how large the text of each file beside the manifest may be.
func (m *Manifest) FileSizes() map[string]int {
	sizes := map[string]int{}
	for _, session := range m.Sessions {
		sizes[HeaderName(session.ID)] = MaxHeaderBytes
		for i, chunk := range session.Chunks {
			sizes[chunkName(session.ID, i)] = chunk.Size
		}
	}
	return sizes
}

// RootProgress is nil for a tombstone.
func (m *Manifest) RootProgress() *Progress {
	for _, session := range m.Sessions {
		if session.ID == m.Root {
			return session
		}
	}
	return nil
}

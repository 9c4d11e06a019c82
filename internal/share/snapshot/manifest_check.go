package snapshot

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"provenance/internal/base/hint"
	"provenance/trailer"
)

var errNewer = errors.New("a newer release wrote it")

// parseManifest reads the manifest that the ref of the session id has. Anyone who may push could have written it.
func parseManifest(data []byte, id string) (*Manifest, error) {
	if len(data) > maxManifestBytes {
		return nil, OverLimit("its manifest", maxManifestBytes)
	}

	// Another version may give the other fields any shape.
	var versioned struct {
		Version int `json:"version"`
	}
	err := json.Unmarshal(data, &versioned)
	if versioned.Version > FormatVersion {
		err := fmt.Errorf("%w, in format version %d; this one reads version %d",
			errNewer, versioned.Version, FormatVersion)
		return nil, hint.Wrap(err, "upgrade provenance")
	}

	m := new(Manifest)
	if err == nil {
		err = json.Unmarshal(data, m)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %.200w", ManifestName, err)
	case m.Version != FormatVersion:
		return nil, fmt.Errorf("its manifest has the unknown version %d", m.Version)
	case m.Root != id && !slices.Contains(m.Aliases, id):
		return nil, fmt.Errorf("it is that of another session, %.80q", m.Root)
	}
	return m, m.check()
}

// OverLimit returns the error for something larger than limit bytes.
func OverLimit(what string, limit int) error {
	return fmt.Errorf("%s is over the limit of %d MiB", what, limit>>20)
}

// check sees that the sessions form one tree, within the limits.
func (m *Manifest) check() error {
	if len(m.Sessions) > MaxSessions {
		return fmt.Errorf("it has %d sessions, over the limit of %d", len(m.Sessions), MaxSessions)
	}

	ids := append([]string{m.Root}, m.Aliases...)
	parents := map[string]string{}
	for _, session := range m.Sessions {
		if session == nil {
			return errors.New("a session in its manifest is null")
		}
		if _, twice := parents[session.ID]; twice {
			return fmt.Errorf("it lists session %.80q twice", session.ID)
		}
		ids = append(ids, session.ID)
		parents[session.ID] = session.ParentID
	}

	for i, id := range ids {
		if !IsID(id) {
			return fmt.Errorf("%.80q is not a session id", id)
		}

		namesRef := i <= len(m.Aliases)
		if m.Forgotten && namesRef {
			continue // a tombstone lists no sessions
		}
		if err := checkAncestry(id, m.Root, parents); err != nil {
			return err
		}
	}

	return m.checkSizes()
}

// IsID reports whether text is a session id, written as refs and manifests have it.
func IsID(text string) bool {
	id, ok := trailer.ParseID(text)
	return ok && id == text
}

func checkAncestry(id, root string, parents map[string]string) error {
	at := id
	for range maxDepth + 1 {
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

func (m *Manifest) checkSizes() error {
	total := 0
	for _, session := range m.Sessions {
		for i, chunk := range session.Chunks {
			if chunk.Size <= 0 || chunk.Size > maxChunkBytes {
				return fmt.Errorf("chunk %s has the size %d; the limit is %d MiB",
					chunkName(session.ID, i), chunk.Size, maxChunkBytes>>20)
			}

			total += chunk.Size
			if total > MaxSnapshotBytes {
				return OverLimit("it", MaxSnapshotBytes)
			}
		}
	}
	return nil
}

func isAgentName(name string) bool {
	return name != "" && len(name) <= 32 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

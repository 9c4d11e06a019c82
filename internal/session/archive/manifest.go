package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/sessionstore"
)

const formatVersion = 1

// manifest lists what the archive has of one tree.
type manifest struct {
	Version int      `json:"version"`
	Members []member `json:"members"`
	// CurrentAt is when the agent was last seen to have no more of the tree, in Unix milliseconds.
	CurrentAt int64 `json:"currentAt,omitempty"`
}

// files returns those of all members.
func (m manifest) files() []file {
	var all []file
	for _, member := range m.Members {
		all = append(all, member.Files...)
	}
	return all
}

// member is the copy of one session.
type member struct {
	Session    sessionstore.Session `json:"session"`
	FirstEvent int64                `json:"firstEvent,omitempty"`
	// Metadata is that of Session, which leaves it out of its JSON.
	Metadata sessionstore.Metadata `json:"metadata,omitzero"`
	// Locator and Revision are those of the source's entry when it was copied.
	Locator  string `json:"locator"`
	Revision string `json:"revision"`
	// Files has the transcript first.
	Files []file `json:"files"`
	// Restores is true if the copy has events that the original had lost by then.
	Restores bool `json:"restores,omitempty"`
}

func (m member) record() sessionstore.Record {
	record := sessionstore.Record{Session: m.Session, FirstEvent: m.FirstEvent}
	record.Metadata = m.Metadata
	return record
}

// file is a file of the archive.
type file struct {
	Name string `json:"name"`
	// Content is what was read, and Stored what was written.
	Content digest `json:"content"`
	Stored  digest `json:"stored"`
}

var errNewer = errors.New("a newer release wrote it")

func (a Archive) manifestPath(agent, rootID string) string {
	return filepath.Join(a.Dir, treesDir, agent, rootID+".json")
}

// manifestOf is empty for a tree that is not archived.
func (a Archive) manifestOf(agent, rootID string) (manifest, error) {
	if !isID(rootID) || a.Dir == "" {
		return manifest{}, nil
	}
	return readManifest(a.manifestPath(agent, rootID))
}

func readManifest(path string) (manifest, error) {
	text, err := files.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return manifest{}, nil
	}
	if err != nil {
		return manifest{}, err
	}

	// The version is looked at first, since a newer format need not fit these types.
	var m manifest
	err = json.Unmarshal(text, &m)
	switch {
	case m.Version > formatVersion:
		return manifest{}, hint.Wrap(fmt.Errorf("%s: %w", path, errNewer), "upgrade provenance")
	case err == nil && slices.ContainsFunc(m.Members, member.isMalformed):
		err = errors.New("a session lacks its id or its file")
	}
	if err != nil {
		return manifest{}, fmt.Errorf("%s: %w", path, err)
	}

	// The first releases noted no time, and wrote a manifest only when they had copied something.
	if m.CurrentAt == 0 {
		if info, err := os.Stat(path); err == nil {
			m.CurrentAt = info.ModTime().UnixMilli()
		}
	}
	return m, nil
}

func (m member) isMalformed() bool {
	leadsOut := func(f file) bool { return !filepath.IsLocal(filepath.FromSlash(f.Name)) }
	return m.Session.ID == "" || len(m.Files) == 0 || slices.ContainsFunc(m.Files, leadsOut)
}

func (a Archive) writeManifest(agent, rootID string, m manifest) error {
	m.Version = formatVersion
	_, err := a.write(a.manifestPath(agent, rootID), func(w io.Writer) error { return json.NewEncoder(w).Encode(m) })
	return err
}

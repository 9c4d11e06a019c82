package claudecode

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
)

// A session that is sent to the background goes on in a copy under a new id. Nothing in the copy
// says where its own rows begin, so it is compared with the original.

// backgroundKind is the sessionKind of such a copy's rows.
const backgroundKind = "bg"

// originals remembers, for each project's directory, which transcript starts with which row.
type originals struct {
	mutex     sync.Mutex
	byProject map[string]projectOriginals
}

type projectOriginals struct {
	version    string
	byFirstRow map[string]string
}

// rowsOf returns the ids of the rows of the original that starts as the copy at path does.
func (o *originals) rowsOf(path, firstRowID string) map[string]bool {
	rows := map[string]bool{}
	original := o.in(filepath.Dir(path))[firstRowID]
	if original == "" || original == path {
		return rows
	}

	file := &jsonl.File{Path: original}
	defer file.Close()

	type namedRow struct {
		ID string `json:"uuid"`
	}
	for line, err := range jsonl.All[namedRow](file) {
		if err != nil {
			break // then the rest counts as the copy's own
		}
		if line.Value.ID != "" {
			rows[line.Value.ID] = true
		}
	}
	return rows
}

// in returns the transcripts of a project that are no copies, by the id of their first message.
func (o *originals) in(project string) map[string]string {
	o.mutex.Lock()
	defer o.mutex.Unlock()

	listing, _ := disk.Stat(project) // a directory that is gone has no originals
	if known, ok := o.byProject[project]; ok && known.version == listing.Version {
		return known.byFirstRow
	}

	byFirstRow := map[string]string{}
	siblings, _ := os.ReadDir(project)
	for _, sibling := range siblings {
		path := filepath.Join(project, sibling.Name())
		if _, isTranscript := disk.Stem(path); !isTranscript {
			continue
		}

		h := headOf(path)
		id, _ := rootInPath(path)
		isFork := h.created > int64(h.first.Timestamp) || !strings.EqualFold(h.first.SessionID, id)
		if h.first.ID != "" && h.first.SessionKind != backgroundKind && !isFork {
			byFirstRow[h.first.ID] = path
		}
	}

	if o.byProject == nil {
		o.byProject = map[string]projectOriginals{}
	}
	o.byProject[project] = projectOriginals{listing.Version, byFirstRow}
	return byFirstRow
}

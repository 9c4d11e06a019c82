package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/genai"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/sessionid"
	"provenance/internal/base/files"
	"provenance/trailer"
)

// A project holds:
//
//	.project_root                                 the directory in which its sessions ran
//	chats/session-<time>-<start of the id>.jsonl  a root
//	chats/<root's id>/<id>.jsonl                  a subagent, which can have none of its own
const shortIDLength = 8

// parentInPath returns the root of a subagent's transcript, and false for a root's.
func parentInPath(path string) (string, bool) {
	dir := filepath.Dir(path)
	if filepath.Base(filepath.Dir(dir)) != genai.Chats || filepath.Base(dir) == genai.Chats {
		return "", false
	}
	id, _ := sessionid.OfRoot(projectOf(path), filepath.Base(dir))
	return id, true
}

func projectDir(path string) string {
	chats := filepath.Dir(path)
	if filepath.Base(chats) != genai.Chats {
		chats = filepath.Dir(chats)
	}
	return filepath.Dir(chats)
}

// projectOf returns the name of a transcript's project, within which an id is unique.
func projectOf(path string) string { return filepath.Base(projectDir(path)) }

func projectRootFile(path string) string { return filepath.Join(projectDir(path), ".project_root") }

// directoryOf returns where a session ran. Its transcript has only a hash of that, so it is empty without the file.
func directoryOf(path string) string {
	content, _ := files.Read(projectRootFile(path))
	return strings.TrimSpace(strings.TrimPrefix(string(content), "\uFEFF"))
}

// placesOf lists the roots of every project, since a file's name has the time in it.
func placesOf(stores []string, id string) ([]string, error) {
	if _, ok := trailer.ParseID(id); !ok {
		return nil, nil
	}
	dirs, err := genai.InProjects(stores, genai.Chats)

	var places []string
	for _, chats := range dirs {
		children, listErr := os.ReadDir(chats)
		err = cmp.Or(err, listErr)

		for _, child := range children {
			if path := filepath.Join(chats, child.Name()); strings.EqualFold(child.Name(), id) || isTranscriptOf(id, path) {
				places = append(places, path)
			}
		}
	}
	return places, err
}

// isTranscriptOf opens only a file whose name fits. That is not enough, as two ids may start alike.
func isTranscriptOf(id, path string) bool {
	stem, isTranscript := disk.Stem(path)
	if !isTranscript || !strings.HasSuffix(strings.ToLower(stem), "-"+id[:shortIDLength]) {
		return false
	}

	file := &jsonl.File{Path: path}
	defer file.Close()

	start, err := readHead(file)
	return err != nil || start.id == id // Load reports one that cannot be read
}

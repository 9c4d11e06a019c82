package gemini

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/genai"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/sessionid"
	"provenance/internal/base/files"
	"provenance/sessionstore"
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

// Scan yields every transcript in the stores.
func (a *Agent) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		projects, err := genai.Projects(a.Stores()...)
		if err != nil && !yield(sessionstore.Entry{}, err) {
			return
		}

		var dirs []string
		for _, project := range projects {
			dirs = append(dirs, filepath.Join(project, genai.Chats))
		}
		disk.Walk(ctx, dirs...)(yield)
	}
}

// Tree lists the roots of every project, since a file's name has the time in it.
func (a *Agent) Tree(ctx context.Context, id, _ string) ([]sessionstore.Entry, error) {
	if _, ok := trailer.ParseID(id); !ok || len(id) < shortIDLength {
		return nil, nil
	}
	projects, err := genai.Projects(a.Stores()...)
	if err != nil {
		return nil, err
	}

	var tree []sessionstore.Entry
	for _, project := range projects {
		entries, err := treeIn(ctx, filepath.Join(project, genai.Chats), id)
		if err != nil {
			return nil, err
		}
		tree = append(tree, entries...)
	}
	return tree, nil
}

func treeIn(ctx context.Context, chats, id string) ([]sessionstore.Entry, error) {
	children, err := os.ReadDir(chats)
	if err != nil {
		return nil, err
	}

	var tree []sessionstore.Entry
	for _, child := range children {
		path := filepath.Join(chats, child.Name())
		if strings.EqualFold(child.Name(), id) {
			subagents, err := disk.Collect(disk.Walk(ctx, path))
			if err != nil {
				return nil, err
			}
			tree = append(tree, subagents...)
		} else if isTranscriptOf(id, path) {
			if root, err := disk.Stat(path); err == nil {
				tree = append(tree, root)
			}
		}
	}
	return tree, nil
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

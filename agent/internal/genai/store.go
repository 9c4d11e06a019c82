package genai

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"provenance/agent/internal/disk"
	"provenance/internal/base/files"
)

// Chats is the directory of a project's root sessions.
const Chats = "chats"

// Stores is [disk.Stores] for those with a project in them, since the name may be as common as "tmp".
// One that cannot be read is kept, so that the error is reported.
func Stores(name string, dirs ...string) []string {
	return slices.DeleteFunc(disk.Stores(name, dirs...), func(store string) bool {
		projects, err := projectsIn(store)
		return len(projects) == 0 && !errors.Is(err, fs.ErrPermission)
	})
}

// InProjects returns the paths that some names have in every project of the stores, whether they exist or not.
func InProjects(stores []string, names ...string) ([]string, error) {
	projects, err := projectsIn(stores...)

	var paths []string
	for _, project := range projects {
		for _, name := range names {
			paths = append(paths, filepath.Join(project, name))
		}
	}
	return paths, err
}

// projectsIn returns the directories in stores that have chats, and the errors of the stores that cannot be read.
func projectsIn(stores ...string) ([]string, error) {
	var projects []string
	var failures []error
	for _, store := range stores {
		children, err := os.ReadDir(store)
		failures = append(failures, err)

		for _, child := range children {
			if project := filepath.Join(store, child.Name()); files.Exists(filepath.Join(project, Chats)) {
				projects = append(projects, project)
			}
		}
	}
	return projects, errors.Join(failures...)
}

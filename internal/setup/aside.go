package setup

import (
	"fmt"
	"os"
	"path/filepath"

	"provenance/internal/files"
	"provenance/internal/hint"
)

// A hook that cannot take lines of sh moves to a directory beside the hooks directory, in which
// links stand for its old neighbours. So it keeps its name, which many hooks dispatch on, and
// every path that is relative to it.
const asideSuffix = ".before-provenance"

func asidePath(hookFile, event string) string {
	return filepath.Join(filepath.Dir(hookFile)+asideSuffix, event)
}

// runAside returns the lines that hand over to the moved hook, if git would have run it.
func runAside(hookFile, event string) string {
	relative := "/../" + filepath.Base(filepath.Dir(hookFile)) + asideSuffix + "/" + event
	return `provenance_next="${0%/*}"` + shellQuote(relative) + "\n" +
		`[ ! -f "$provenance_next" ] || [ ! -x "$provenance_next" ] || exec "$provenance_next" "$@"` + "\n"
}

// neighbourLink is the target of the link that stands for a file of hooksDir.
func neighbourLink(hooksDir, name string) string {
	return filepath.Join("..", filepath.Base(hooksDir), name)
}

func (j *job) moveAside(hookFile, event string) error {
	hooksDir, moved := filepath.Dir(hookFile), asidePath(hookFile, event)
	if files.Exists(moved) {
		return hint.Wrap(fmt.Errorf("%s has to move to %s, where an earlier hook is", hookFile, moved), "delete the one that you do not need")
	}
	neighbours, err := os.ReadDir(hooksDir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(moved), 0o755); err != nil {
		return err
	}
	for _, neighbour := range neighbours {
		name := neighbour.Name()
		if link := asidePath(hookFile, name); !isEvent(name) && filepath.Ext(name) != ".sample" && !files.Exists(link) {
			if err := os.Symlink(neighbourLink(hooksDir, name), link); err != nil {
				return err
			}
		}
	}
	if err := os.Rename(hookFile, moved); err != nil {
		return err
	}
	j.record("moved", hookFile, "it runs as before, from "+filepath.Base(filepath.Dir(moved)))
	return nil
}

// moveBack undoes moveAside, once the file that called the moved hook is gone.
func (j *job) moveBack(hookFile, event string) error {
	moved := asidePath(hookFile, event)
	if !files.Exists(moved) {
		return nil
	}
	if files.Exists(hookFile) {
		j.keep(moved, "another hook is in its place")
		return nil
	}
	if err := j.done(os.Rename(moved, hookFile), "restored", hookFile); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Dir(moved))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if target, _ := os.Readlink(asidePath(hookFile, entry.Name())); target != neighbourLink(filepath.Dir(hookFile), entry.Name()) {
			return nil // another moved hook still needs its neighbours
		}
	}
	return os.RemoveAll(filepath.Dir(moved))
}

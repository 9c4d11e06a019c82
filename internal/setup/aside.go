package setup

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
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

// The user's hook must run at every moment, also if we are killed. So it is first given a second name
// beside the hooks, and then one rename puts our file in its place. One rename also puts it back.

// moveAside replaces a hook with a file that runs lines, and then that hook.
func (j *job) moveAside(hookFile, event, lines string) error {
	moved := asidePath(hookFile, event)
	if files.Exists(moved) && !isSameHook(hookFile, moved) {
		err := fmt.Errorf("%s has to move to %s, where an earlier hook is", hookFile, moved)
		return hint.Wrap(err, "delete the one that you do not need")
	}

	if err := linkNeighbours(hookFile, event); err != nil {
		return err
	}
	if !files.Exists(moved) {
		if err := duplicate(hookFile, moved); err != nil {
			return err
		}
	}

	if err := files.Create(hookFile, newFile(lines+runAside(hookFile, event), 0o755), 0o755); err != nil {
		return err
	}
	j.record("moved", hookFile, "it runs as before, from "+filepath.Base(filepath.Dir(moved)))
	j.record("created", hookFile, "")
	return nil
}

// linkNeighbours lets the moved hook find the files that lay beside it.
func linkNeighbours(hookFile, event string) error {
	hooksDir := filepath.Dir(hookFile)
	neighbours, err := os.ReadDir(hooksDir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(asidePath(hookFile, event)), 0o755); err != nil {
		return err
	}

	for _, neighbour := range neighbours {
		name := neighbour.Name()
		link := asidePath(hookFile, name)
		if isEvent(name) || filepath.Ext(name) == ".sample" || files.Exists(link) {
			continue
		}
		if err := os.Symlink(neighbourLink(hooksDir, name), link); err != nil {
			return err
		}
	}
	return nil
}

// isNeighbourLink reports whether the name beside the moved hooks only stands for a file of the hooks directory.
// A hook has such a link if it was none of ours when another was moved.
func isNeighbourLink(hookFile, name string) bool {
	target, _ := os.Readlink(asidePath(hookFile, name)) // empty if it is no link
	return target == neighbourLink(filepath.Dir(hookFile), name)
}

// unlinkNeighbour keeps our lines from taking such a link for a moved hook, and running themselves for ever.
func unlinkNeighbour(hookFile, event string) error {
	if !isNeighbourLink(hookFile, event) {
		return nil
	}
	return os.Remove(asidePath(hookFile, event))
}

// duplicate makes a hook appear, whole or not at all, under a second name.
func duplicate(hookFile, second string) error {
	info, err := os.Lstat(hookFile)
	if err != nil {
		return err
	}

	switch {
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(hookFile)
		if err != nil {
			return err
		}
		return os.Symlink(target, second)
	case !info.Mode().IsRegular():
		return os.Rename(hookFile, second) // git cannot run it anyway
	case os.Link(hookFile, second) == nil:
		return nil
	}

	// Not every file system has hard links.
	content, err := files.Read(hookFile)
	if err != nil {
		return err
	}
	return files.Create(second, content, info.Mode().Perm())
}

// isSameHook reports whether second is what duplicate would make of hookFile.
func isSameHook(hookFile, second string) bool {
	target, _ := os.Readlink(hookFile) // empty if it is no link
	secondTarget, _ := os.Readlink(second)
	if target != "" || secondTarget != "" {
		return target == secondTarget
	}

	content, err := files.Read(hookFile)
	secondContent, secondErr := files.Read(second)
	return err == nil && secondErr == nil && bytes.Equal(content, secondContent)
}

// restoreHook takes our lines out of a hook file, and puts back the hook that they ran.
func (j *job) restoreHook(ctx context.Context, hookFile, event string) error {
	moved := asidePath(hookFile, event)
	if !files.Exists(moved) {
		return j.dropBlock(ctx, hookFile)
	}

	if !isOnlyOurs(hookFile) || j.isCommitted(ctx, hookFile) {
		err := j.dropBlock(ctx, hookFile)
		j.keep(moved, "another hook is in its place")
		return err
	}
	return j.recordUnless(os.Rename(moved, hookFile), "restored", hookFile)
}

// tidyAside clears up beside a directory in which no file calls the moved hook of the event, as after
// restoreHook or a run that was killed.
func (j *job) tidyAside(hooksDir, event string) error {
	hookFile := filepath.Join(hooksDir, event)
	moved := asidePath(hookFile, event)

	var err error
	switch {
	case !files.Exists(moved) || isNeighbourLink(hookFile, event):
	case isSameHook(hookFile, moved) || isSameHook(hookFile+".legacy", moved): // the hook never left its place
		err = os.Remove(moved)
	case !files.Exists(hookFile):
		err = j.recordUnless(os.Rename(moved, hookFile), "restored", hookFile)
	}
	if err != nil || !files.Exists(filepath.Dir(moved)) {
		return err
	}

	entries, err := os.ReadDir(filepath.Dir(moved))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !isNeighbourLink(hookFile, entry.Name()) {
			return nil // another moved hook still needs its neighbours
		}
	}
	return os.RemoveAll(filepath.Dir(moved))
}

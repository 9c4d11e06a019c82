// Package files reads and writes small files, so that nothing blocks and nothing is left half written.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxSize bounds any file read here. The largest is a message with the diff of "commit -v".
const maxSize = 64 << 20

// Exists is also true of a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Read refuses what could block or never end, such as a FIFO.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxSize:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxSize>>20)
	}
	return os.ReadFile(path)
}

// ReadOptional is Read, with a missing file read as empty.
func ReadOptional(path string) (string, error) {
	content, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}

// replace writes a file whole or not at all.
func replace(path string, content []byte, mode fs.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".provenance-*")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}

	_, err = draft.Write(content)
	err = errors.Join(err, draft.Chmod(mode), draft.Close())
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}

// Rewrite replaces the content of a file that exists, which keeps its mode.
func Rewrite(path string, content []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	return replace(target, content, info.Mode().Perm())
}

// Append adds to the end of a file that exists. If that fails partway, as on a full disk, the part is taken back.
func Append(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	before, err := file.Stat()
	if err != nil {
		return errors.Join(err, file.Close())
	}

	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Truncate(path, before.Size()))
	}
	return nil
}

// Create writes a file, and makes the directories above it.
func Create(path string, content []byte, mode fs.FileMode) error {
	// Whoever may read the file may enter the directories, so a private file gets private ones.
	readable := mode & 0o444
	if err := os.MkdirAll(filepath.Dir(path), mode|readable>>2); err != nil {
		return err
	}
	return replace(path, content, mode)
}

// RemoveOptional removes a file, if it is there.
func RemoveOptional(path string) error {
	if !Exists(path) {
		return nil
	}
	return os.Remove(path)
}

// IsWithin reports whether path is dir or lies under it, by their names alone.
func IsWithin(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// IsSame reports whether two paths lead to one file that exists.
func IsSame(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// maxFileSize bounds any file read here. The largest is a message with the diff of "commit -v".
const maxFileSize = 64 << 20

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// readRegular refuses what could block or never end, such as a FIFO.
func readRegular(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxFileSize>>20)
	}
	return os.ReadFile(path)
}

// readOptional is readRegular, with a missing file read as empty.
func readOptional(path string) (string, error) {
	content, err := readRegular(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}

// replaceFile writes a file whole or not at all.
func replaceFile(path string, content []byte, mode fs.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".provenance-*")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Chmod(mode), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}

// rewriteFile is replaceFile for a file that exists and keeps its mode.
func rewriteFile(path string, content []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	return replaceFile(target, content, info.Mode().Perm())
}

// createFile is replaceFile, with the directories above the file.
func createFile(path string, content []byte, mode fs.FileMode) error {
	// A private file gets private directories.
	if err := os.MkdirAll(filepath.Dir(path), mode|mode&0o444>>2); err != nil {
		return err
	}
	return replaceFile(path, content, mode)
}

func removeOptional(path string) error {
	if !exists(path) {
		return nil
	}
	return os.Remove(path)
}

// isExecutable is true of every file on Windows, where git runs any hook that starts with "#!".
func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.Mode()&0o100 != 0 || runtime.GOOS == "windows")
}

func isWithin(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// resolved follows the links in a path that exists, as git does in the paths that it prints.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

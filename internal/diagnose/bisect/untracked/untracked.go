// Package untracked gives a temporary worktree what a checkout has and git lacks, such as settings and installed
// dependencies. What is small is copied, so that a run cannot change the original, and the rest is linked.
package untracked

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/base/lazy"
)

// What is copied: a file or a directory up to the first size, and all together up to the second.
const (
	maxEntryBytes = 32 << 20
	maxTotalBytes = 256 << 20
	// bytesPerFile is added for each, so that very many small ones count as large.
	bytesPerFile = 16 << 10
)

var (
	// caches are made again by the tools, and may hold the checkout's code or its path.
	caches = []string{
		"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".cache", ".vite", ".vite-temp", ".turbo", ".nx",
		".gradle", ".tox", ".nox",
	}
	// output matches built directories, and generated code.
	output = lazy.Regexp(`(?:^|/)(?:[._]?build|dist|out|lib|target|bin|obj|\.next|gen|_*generated_*)/$|` +
		`[._](?:pb2?|gen|generated)\.\w+$`)
)

// Supply is the files that one checkout lends to one worktree.
type Supply struct {
	checkout, worktree string
	entries            []entry
	// Outputs are the paths that look built from the checkout's code. They are left out unless WithOutputs is set.
	Outputs     []string
	WithOutputs bool
}

type entry struct {
	path              string
	isSmall, isOutput bool
}

// New takes two top directories, and paths from the top with slashes. A directory's ends in one.
func New(checkout, worktree string, paths []string) *Supply {
	s := &Supply{checkout: checkout, worktree: worktree}
	var total int64

	for _, listed := range paths {
		name := strings.TrimSuffix(listed, "/")
		source := filepath.Join(checkout, name)
		isCache := slices.Contains(caches, path.Base(name)) || strings.HasSuffix(name, ".tsbuildinfo")
		if isCache || files.IsWithin(source, worktree) {
			continue
		}

		size := sizeOf(source)
		e := entry{path: name, isOutput: output().MatchString(listed)}
		if e.isSmall = size <= maxEntryBytes && total+size <= maxTotalBytes; e.isSmall {
			total += size
		}
		if e.isOutput {
			s.Outputs = append(s.Outputs, name)
		}
		// A build would write through a link, into the checkout.
		if e.isSmall || !e.isOutput {
			s.entries = append(s.entries, e)
		}
	}
	return s
}

// IsLarge reports whether a file is more than would be copied.
func IsLarge(file string) bool { return sizeOf(file) > maxEntryBytes }

// sizeOf stops counting past maxEntryBytes.
func sizeOf(root string) (size int64) {
	_ = filepath.WalkDir(root, func(_ string, found fs.DirEntry, err error) error {
		if err != nil {
			return nil // what cannot be read is not copied either
		}
		size += bytesPerFile
		if info, err := found.Info(); err == nil {
			size += info.Size()
		}
		if size > maxEntryBytes {
			return fs.SkipAll
		}
		return nil
	})
	return size
}

// Provide adds what the worktree lacks. It also replaces a plain link to the checkout's directory,
// through which the links in that directory would lead to the checkout's code.
// If a setup has just made one directory of a name, such as node_modules, it is trusted with all of that name.
func (s *Supply) Provide(afterSetup bool) error {
	worktree, err := os.OpenRoot(s.worktree)
	if err != nil {
		return err
	}
	defer worktree.Close()

	isSetUp := map[string]bool{}
	for _, e := range s.entries {
		if info, err := worktree.Lstat(e.path); afterSetup && err == nil && info.IsDir() {
			isSetUp[path.Base(e.path)] = true
		}
	}

	for _, e := range s.entries {
		source := filepath.Join(s.checkout, e.path)
		target := filepath.Join(s.worktree, e.path)
		if (e.isOutput && !s.WithOutputs) || isSetUp[path.Base(e.path)] {
			continue
		}

		// An older commit may have a file, or a link that leads out, where the checkout has a directory.
		if worktree.MkdirAll(path.Dir(e.path), 0o755) != nil {
			continue
		}
		if _, err := os.Readlink(target); err == nil && files.IsSame(source, target) {
			if err := os.Remove(target); err != nil {
				return err
			}
		}
		if files.Exists(target) {
			continue
		}
		if err := s.provide(source, target, e.isSmall); err != nil {
			return err
		}
	}
	return nil
}

// provide copies a small directory. A large one becomes a directory of links, which an installer can empty safely.
func (s *Supply) provide(source, target string, isSmall bool) error {
	info, err := os.Lstat(source)
	switch {
	case err != nil:
		return nil // it has gone since
	case info.Mode()&fs.ModeSymlink != 0:
		return s.copyLink(source, target)
	case info.Mode().IsRegular() && isSmall:
		return copyFile(source, target, info)
	case !info.IsDir() || files.Exists(filepath.Join(source, "pyvenv.cfg")): // a virtual environment cannot be moved
		return os.Symlink(source, target)
	}

	children, _ := os.ReadDir(source) // the runs could not read it either
	if err := os.Mkdir(target, 0o755); err != nil {
		return err
	}
	for _, child := range children {
		name := child.Name()
		from := filepath.Join(source, name)
		to := filepath.Join(target, name)

		// npm keeps its links to a project's own packages at the top, in scopes and in .bin.
		mayHoldLinks := child.Type()&fs.ModeSymlink != 0 || name == ".bin" || strings.HasPrefix(name, "@")
		switch {
		case slices.Contains(caches, name):
		case isSmall || mayHoldLinks:
			err = s.provide(from, to, isSmall)
		case name == ".package-lock.json":
			err = s.provide(from, to, true)
		default:
			err = os.Symlink(from, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copyLink makes a link that led into the checkout lead into the worktree, and any other to where it led.
func (s *Supply) copyLink(source, target string) error {
	destination, err := os.Readlink(source)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(destination) {
		destination = filepath.Join(filepath.Dir(source), destination)
	}
	return os.Symlink(s.Moved(destination), target)
}

// Moved returns the worktree's counterpart of an absolute path in the checkout, and any other path as it is.
func (s *Supply) Moved(file string) string {
	if relative, err := filepath.Rel(s.checkout, file); err == nil && filepath.IsLocal(relative) {
		return filepath.Join(s.worktree, relative)
	}
	return file
}

// copyFile keeps the date, so that make takes the worktree's sources for newer.
func copyFile(source, target string, info fs.FileInfo) error {
	from, err := os.Open(source)
	if err != nil {
		return nil // the runs could not read it either
	}
	defer from.Close()

	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), os.Chtimes(target, info.ModTime(), info.ModTime()))
}

// IsStale reports whether a path has files, and none that was written since a time.
func IsStale(dir string, since time.Time) (isStale bool) {
	_ = filepath.WalkDir(dir, func(_ string, found fs.DirEntry, err error) error {
		if err != nil || !found.Type().IsRegular() {
			return nil
		}
		info, err := found.Info()
		if isStale = err != nil || info.ModTime().Before(since); !isStale {
			return fs.SkipAll
		}
		return nil
	})
	return isStale
}

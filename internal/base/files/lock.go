package files

import (
	"context"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Lock waits until no other process holds the file at path, or until ctx ends. The system releases
// the lock of a process that dies, so none is ever left behind. Missing directories are made private.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}

	type result struct {
		file *lockedfile.File
		err  error
	}
	locked := make(chan result)

	// The wait itself cannot be interrupted, so a lock that comes too late is given back.
	go func() {
		file, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
		select {
		case locked <- result{file, err}:
		case <-ctx.Done():
			if err == nil {
				file.Close()
			}
		}
	}()

	select {
	case got := <-locked:
		if got.err != nil {
			return nil, got.err
		}
		return func() { got.file.Close() }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

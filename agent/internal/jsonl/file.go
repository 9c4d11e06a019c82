package jsonl

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// File is a transcript, which may be compressed (.gz, .zst). It is opened at its first use and
// once only, since opening is a good part of the cost of indexing it.
type File struct {
	Path   string
	opened *os.File
	size   int64
}

// Close ends its use.
func (f *File) Close() {
	if f.opened != nil {
		_ = f.opened.Close() // nothing was written
	}
}

// open refuses a FIFO or a device, on which reading could wait for ever.
func (f *File) open() error {
	if f.opened != nil {
		return nil
	}

	file, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s: not a regular file", f.Path)
	}
	if err != nil {
		return errors.Join(err, file.Close())
	}

	f.opened = file
	f.size = info.Size()
	return nil
}

// content returns the unpacked text from its start.
func (f *File) content() (text io.Reader, err error) {
	if err := f.open(); err != nil {
		return nil, err
	}

	text = io.NewSectionReader(f.opened, 0, f.size)
	switch filepath.Ext(f.Path) {
	case ".gz":
		text, err = gzip.NewReader(text)
	case ".zst":
		// With a concurrency of 1 the decoder starts no goroutine, and needs no Close.
		text, err = zstd.NewReader(text, zstd.WithDecoderConcurrency(1))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	return text, nil
}

// tail returns the last bytes of a plain file, at most size of them, in buffer if they fit.
func (f *File) tail(buffer []byte, size int64) ([]byte, error) {
	if err := f.open(); err != nil {
		return nil, err
	}

	size = min(size, f.size)
	buffer = slices.Grow(buffer[:0], int(size))[:size]
	read, err := f.opened.ReadAt(buffer, f.size-size)
	if errors.Is(err, io.EOF) {
		err = nil // the file has shrunk
	}
	return buffer[:read], err
}

package archive

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path"
	"path/filepath"

	json "github.com/go-json-experiment/json/v1"
	"github.com/klauspost/compress/zstd"
)

// digest sums up the bytes that are written to it.
type digest struct {
	Size  int64  `json:"size"`
	CRC32 uint32 `json:"crc32"`
}

func (d *digest) Write(data []byte) (int, error) {
	d.Size += int64(len(data))
	d.CRC32 = crc32.Update(d.CRC32, crc32.IEEETable, data)
	return len(data), nil
}

// isStartOf reports whether the file at path starts with the bytes that d sums up.
func (d digest) isStartOf(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()

	var start digest
	_, err = io.CopyN(&start, file, d.Size)
	return err == nil && start == d
}

// write makes a file whole or not at all, for its owner only. The caller must hold the archive's lock,
// since the draft always has the same name. That way, the next run overwrites what a killed one left.
func (a Archive) write(path string, fill func(io.Writer) error) (written digest, err error) {
	const bufferBytes = 256 << 10

	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return written, err
	}
	draft, err := os.OpenFile(a.path(draftName), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return written, err
	}

	// This may become the only copy, so it is on the disk before it replaces the last one.
	buffer := bufio.NewWriterSize(io.MultiWriter(draft, &written), bufferBytes)
	if err = fill(buffer); err == nil {
		err = errors.Join(buffer.Flush(), draft.Sync())
	}
	if err = errors.Join(err, draft.Close()); err != nil {
		return written, errors.Join(err, os.Remove(draft.Name()))
	}
	return written, os.Rename(draft.Name(), path)
}

// copier writes copies, one at a time.
type copier struct {
	Archive
	encoder *zstd.Encoder
	// newBytes counts the bytes that were read and stored anew.
	newBytes int64
}

// copyFile copies an original. If it has only grown since last, only its new end is compressed,
// as one more frame of the same stream.
func (c *copier) copyFile(original string, last file) (file, error) {
	source, err := os.Open(original)
	if err != nil {
		return file{}, err
	}
	defer source.Close()

	next := file{Name: copyName(original)}
	target := c.path(next.Name)
	hasOnlyGrown := last.Name == next.Name && last.Content.isStartOf(original) && last.Stored.isStartOf(target)
	if !hasOnlyGrown {
		last = file{}
	}

	if _, err := source.Seek(last.Content.Size, io.SeekStart); err != nil {
		return file{}, err
	}
	next.Content = last.Content
	rest := io.TeeReader(source, &next.Content)

	next.Stored, err = c.write(target, func(w io.Writer) error {
		if err := copyStart(w, target, last.Stored.Size); err != nil {
			return err
		}
		if !isCompressible(original) {
			_, err := io.Copy(w, rest)
			return err
		}

		c.encoder.Reset(w)
		_, err := io.Copy(c.encoder, rest)
		return errors.Join(err, c.encoder.Close())
	})

	c.newBytes += next.Content.Size - last.Content.Size
	return next, err
}

// copyStart writes the first size bytes of the file at path, which need not exist if size is zero.
func copyStart(w io.Writer, path string, size int64) error {
	if size == 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	_, err = io.CopyN(w, file, size)
	return err
}

// copyEvents stores a session as its events, one a line.
func (c *copier) copyEvents(ctx context.Context, agent string, m member, all events) (next file, err error) {
	next.Name = path.Join(eventsDir, agent, m.Session.ID+".jsonl.zst")
	if !filepath.IsLocal(m.Session.ID) {
		return next, fmt.Errorf("%.80q is not a session id", m.Session.ID)
	}

	next.Stored, err = c.write(c.path(next.Name), func(w io.Writer) error {
		c.encoder.Reset(w)
		lines := json.NewEncoder(io.MultiWriter(c.encoder, &next.Content))

		for event, err := range all {
			if err == nil {
				err = lines.Encode(event)
			}
			if err != nil {
				return errors.Join(err, c.encoder.Close())
			}
		}
		return errors.Join(c.encoder.Close(), ctx.Err())
	})

	c.newBytes += next.Content.Size
	return next, err
}

package jsonl

import (
	"errors"
	"fmt"
	"io/fs"

	"provenance/internal/base/files"
)

// ReadFile decodes a small file of one JSON value, such as the metadata beside a transcript.
// It leaves value alone if the file is missing or empty.
func ReadFile(path string, value any) error {
	content, err := files.Read(path)
	if content = trim(content); len(content) > 0 {
		err = Unmarshal(content, value)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

package cilog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"provenance/internal/base/hint"
)

// The limits. Past the first two a log is refused, and past the others the rest is passed over.
const (
	maxLogBytes    = 2 << 30
	maxJUnitBytes  = 32 << 20
	maxLineBytes   = 16 << 10
	maxOutputBytes = 32 << 10
	maxFailures    = 300
)

// Parse reads a plain log or a JUnit file.
func Parse(log io.Reader, files *Files) (Result, error) {
	text := bufio.NewReaderSize(transform.NewReader(log, unicode.BOMOverride(transform.Nop)), maxLineBytes)
	start, err := text.Peek(maxLineBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return Result{}, err
	}

	found := newFindings(files)
	switch {
	case len(start) == 0:
		return Result{Warnings: []string{"it is empty"}}, nil
	case startsWithAny(start, "\x1f\x8b", "PK\x03\x04", "\x28\xb5\x2f\xfd"): // gzip, zip, zstd
		err = hint.Wrap(errors.New("the file is compressed"),
			"unpack it first, as for a .gz file: gzip -dc ci.log.gz | provenance triage --log -")
	case isJUnit(start):
		err = readJUnit(text, found)
	default:
		err = readPlain(text, found)
	}
	if err != nil {
		return Result{}, err
	}
	return found.result(), nil
}

func startsWithAny(text []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(text, []byte(prefix)) {
			return true
		}
	}
	return false
}

func readPlain(text io.Reader, found *findings) error {
	limited := &io.LimitedReader{R: text, N: maxLogBytes + 1}
	scanner := bufio.NewScanner(limited)
	scanner.Buffer(make([]byte, 4*maxLineBytes), 4*maxLineBytes)
	var lines splitter
	scanner.Split(lines.split)

	reader := newPlainReader(found)
	for scanner.Scan() {
		reader.readRaw(scanner.Text())
	}
	reader.endGoPackage("")

	if limited.N == 0 {
		return hint.Wrap(fmt.Errorf("the log is over the limit of %d GiB", maxLogBytes>>30),
			"give its end, or the log of the failing step alone")
	}
	if lines.long > 0 {
		found.warn("lines over %d KiB were read only that far: %d of them", maxLineBytes>>10, lines.long)
	}
	return scanner.Err()
}

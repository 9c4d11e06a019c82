package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	json "github.com/go-json-experiment/json/v1"
)

// step is the time between two lines.
const step = 400 * time.Millisecond

// lineFile is a transcript that is being written.
type lineFile struct {
	*generator
	file    *os.File
	out     *bufio.Writer
	written int
}

func (g *generator) create(path string) *lineFile {
	must(os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	must(err)
	return &lineFile{generator: g, file: file, out: bufio.NewWriter(file)}
}

// line writes an object that starts with its type and the time.
func (f *lineFile) line(kind string, fields object) {
	encoded, err := json.Marshal(fields)
	must(err)

	// Flush reports errors.
	n, _ := fmt.Fprintf(f.out, `{"type":%q,"timestamp":%q,%s`+"\n", kind, f.stamp(), encoded[1:])
	f.written += n
	f.now = f.now.Add(step)
}

func (f *lineFile) size() int { return f.written }

func (f *lineFile) close() { must(errors.Join(f.out.Flush(), f.file.Close())) }

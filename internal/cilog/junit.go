package cilog

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"provenance/internal/hint"
)

type testCase struct {
	Name     string    `xml:"name,attr"`
	Class    string    `xml:"classname,attr"`
	File     string    `xml:"file,attr"`
	Line     string    `xml:"line,attr"`
	Failures []problem `xml:"failure"`
	Errors   []problem `xml:"error"`
}

type problem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// forbidden is the colour codes and control characters that tools write, though XML does not allow them.
var forbidden = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:\x1b|&#27;|&#x1b;|#x1b)\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));`)
})

var declaredEncoding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<\?xml[^>]* encoding=["']([\w-]+)`) })

func readJUnit(text io.Reader, found *findings) error {
	content, err := io.ReadAll(io.LimitReader(text, maxJUnitBytes+1))
	if err != nil {
		return err
	}
	if len(content) > maxJUnitBytes {
		return hint.Wrap(fmt.Errorf("the JUnit file is over the limit of %d MiB", maxJUnitBytes>>20), "give the job's plain log instead")
	}
	// UTF-16 has been decoded already, whatever the declaration says.
	if match := declaredEncoding().FindSubmatch(content[:min(len(content), 200)]); match != nil && !utf8.Valid(content) {
		if encoding, err := htmlindex.Get(string(match[1])); err == nil {
			content, _ = encoding.NewDecoder().Bytes(content) // it replaces what it cannot decode
		}
	}
	content = bytes.ToValidUTF8(content, []byte("\uFFFD"))
	decoder := xml.NewDecoder(bytes.NewReader(forbidden().ReplaceAll(content, nil)))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	cases, err := readCases(decoder, found)
	switch {
	case err != nil && cases == 0:
		return hint.Wrap(err, "the file starts as JUnit XML does; check that the job wrote all of it")
	case err != nil:
		found.warnings = append(found.warnings, fmt.Sprintf("%v; only the tests before that were read", err))
	}
	return nil
}

func readCases(decoder *xml.Decoder, found *findings) (count int, err error) {
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return count, nil
		}
		if err != nil {
			return count, err
		}
		start, ok := token.(xml.StartElement)
		if !ok || start.Name.Local != "testcase" {
			continue
		}
		var test testCase
		if err := decoder.DecodeElement(&test, &start); err != nil {
			return count, err
		}
		count++
		if problems := slices.Concat(test.Failures, test.Errors); len(problems) > 0 {
			found.addSection(test.section(problems[0]))
		}
	}
}

func (t testCase) section(first problem) *section {
	s := &section{test: Cut(t.Name, maxMessageBytes)}
	// Go's reporters give the package as the class.
	if strings.Contains(t.Class, "/") {
		s.directory = t.Class
	}
	for line := range strings.Lines(cmp.Or(strings.TrimSpace(first.Text), first.Message)) {
		line = Cut(strings.TrimRight(line, " \r\n"), maxLineBytes)
		if meaning, _, ok := markOf(strings.TrimSpace(line)); !ok || meaning != testRuns && meaning != testFailed {
			s.add(line)
		}
	}
	if t.File != "" {
		s.lines = append(s.lines, declaration+t.File+":"+cmp.Or(t.Line, "0"))
	}
	return s
}

package cilog

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"provenance/internal/base/hint"
	"provenance/internal/base/lazy"
)

type testCase struct {
	Name     string         `xml:"name,attr"`
	Class    string         `xml:"classname,attr"`
	File     string         `xml:"file,attr"`
	Line     string         `xml:"line,attr"`
	Failures []junitFailure `xml:"failure"`
	Errors   []junitFailure `xml:"error"`
	// Surefire and nextest keep here the failed attempts of a test that passed in the end.
	FlakyFailures []junitFailure `xml:"flakyFailure"`
	FlakyErrors   []junitFailure `xml:"flakyError"`
	Skipped       *struct{}      `xml:"skipped"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	File    string `xml:"file,attr"`
	Line    string `xml:"line,attr"`
	Text    string `xml:",chardata"`
	Stack   string `xml:"stackTrace"`
}

var junitStart = lazy.Regexp(`^\s*(?:<!--(?s:.*?)-->\s*)*<(?:\?xml|testsuite)`)

func isJUnit(start []byte) bool { return junitStart().Match(start) }

// forbidden is the colour codes and control characters that tools write, though XML does not allow them.
var forbidden = lazy.Regexp(`(?i)(?:\x1b|&#27;|&#x1b;|#x1b)\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f]|` +
	`&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));`)

var declaredEncoding = lazy.Regexp(`<\?xml[^>]* encoding=["']([\w-]+)`)

func readJUnit(text io.Reader, found *findings) error {
	content, err := io.ReadAll(io.LimitReader(text, maxJUnitBytes+1))
	if err != nil {
		return err
	}
	if len(content) > maxJUnitBytes {
		return hint.Wrap(fmt.Errorf("the JUnit file is over the limit of %d MiB", maxJUnitBytes>>20),
			"give the job's plain log instead")
	}

	// UTF-16 has been decoded already, whatever the declaration says.
	match := declaredEncoding().FindSubmatch(content[:min(len(content), 200)])
	if match != nil && !utf8.Valid(content) {
		if encoding, err := htmlindex.Get(string(match[1])); err == nil {
			content, _ = encoding.NewDecoder().Bytes(content) // it replaces what it cannot decode
		}
	}
	content = bytes.ToValidUTF8(content, []byte("\uFFFD"))

	decoder := xml.NewDecoder(bytes.NewReader(forbidden().ReplaceAll(content, nil)))
	// The text is UTF-8 by now.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }

	cases, err := readCases(decoder, found)
	switch {
	case err != nil && cases == 0:
		return hint.Wrap(err, "the file starts as JUnit XML does; check that the job wrote all of it")
	case err != nil:
		found.warn("%v; only the tests before that were read", err)
	}
	return nil
}

func readCases(decoder *xml.Decoder, found *findings) (count int, err error) {
	var suite string
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return count, nil
		}
		if err != nil {
			return count, err
		}

		start, _ := token.(xml.StartElement)
		if start.Name.Local == "testsuite" {
			suite = attribute(start, "name")
		}
		if start.Name.Local != "testcase" {
			continue
		}

		var test testCase
		if err := decoder.DecodeElement(&test, &start); err != nil {
			return count, err
		}
		count++
		test.addTo(found, suite)
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (t testCase) addTo(found *findings, suite string) {
	id := testID{scope: suite + " " + t.Class + " " + t.File, name: t.Name}
	failed := slices.Concat(t.Failures, t.Errors)
	retried := slices.Concat(t.FlakyFailures, t.FlakyErrors)

	// Gradle and gotestsum write a case for each attempt. Elsewhere, two tests may well have the same title.
	isUniqueName := t.Class != "" && !strings.ContainsAny(t.Class+t.Name, " [")
	switch {
	case len(failed) > 0:
		found.add(t.section(id, failed[0]))
	case len(retried) > 0:
		found.add(t.section(id, retried[0]))
		found.declareFlaky(id)
	case t.Skipped == nil && isUniqueName:
		found.passed(id)
	}
}

func (t testCase) section(id testID, first junitFailure) *section {
	s := &section{testID: id, class: t.Class}
	// Go's reporters give the package as the class.
	if strings.Contains(t.Class, "/") {
		s.directory = t.Class
	}
	if file := cmp.Or(first.File, t.File); file != "" {
		s.declared = file + ":" + cmp.Or(first.Line, t.Line, "0")
	}

	for line := range strings.Lines(cmp.Or(strings.TrimSpace(first.Text), first.Stack, first.Message)) {
		if !goProgress().MatchString(line) {
			s.add(Cut(strings.TrimRight(line, " \r\n"), maxLineBytes))
		}
	}
	return s
}

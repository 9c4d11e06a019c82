package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"provenance/internal/base/hint"
)

// maxFindingBytes keeps a prompt under the 128 KiB that Linux allows one argument.
const maxFindingBytes = 100_000

// findingOf returns the text that the value of --prompt stands for.
func findingOf(finding string) (string, error) {
	if finding == "-" {
		var err error
		if finding, err = readFinding(); err != nil {
			return "", err
		}
	}

	if strings.TrimSpace(finding) == "" {
		return "", hint.Wrap(usagef("--prompt: the finding is empty"), "give its text, or pipe it in and give -")
	}
	if len(finding) > maxFindingBytes {
		err := usagef("--prompt: the finding is over the limit of %d bytes", maxFindingBytes)
		return "", hint.Wrap(err, "give the report of triage or bisect in place of a whole log")
	}
	return finding, nil
}

// readFinding reads standard input, and leaves the terminal there for the agent.
func readFinding() (string, error) {
	if isTerminal(os.Stdin) {
		err := usagef("--prompt -: standard input is a terminal")
		return "", hint.Wrap(err, "pipe the finding in, or give its text")
	}

	decoded := transform.NewReader(os.Stdin, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFindingBytes+1))
	if err != nil {
		return "", fmt.Errorf("read the finding: %w", err)
	}
	if isTerminal(os.Stderr) {
		err = readFromTerminal()
	}
	return string(text), err
}

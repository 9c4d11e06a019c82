package hook

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"provenance/internal/git"
	"provenance/trailer"
)

// commentStarts holds the characters that core.commentChar=auto chooses from, and the start of "//".
const commentStarts = "#;@!$%^&|:/"

// readComments finds out what git will do with the comments in message. cleanup is the mode given
// on the command line, if any; edited says that git strips comments unless it is told otherwise.
func readComments(ctx context.Context, message []byte, cleanup string, edited bool) (trailer.Comments, error) {
	if !edited && !mayHaveComments(message) {
		return trailer.Comments{}, nil
	}
	out, err := git.Repo{}.Output(ctx, "config", "--null", "--get-regexp", `^(core\.comment(char|string)|commit\.cleanup)$`)
	if err != nil && git.ExitCode(err) != 1 { // 1: none is set
		return trailer.Comments{}, err
	}
	var prefix, configuredCleanup string
	for entry := range strings.SplitSeq(string(out), "\x00") {
		switch key, value, _ := strings.Cut(entry, "\n"); key {
		case "core.commentchar", "core.commentstring":
			prefix = value
		case "commit.cleanup":
			configuredCleanup = value
		}
	}
	if strings.EqualFold(prefix, "auto") {
		prefix = ""
		if edited {
			prefix = chosenPrefix(message)
		}
	}
	mode := cmp.Or(cleanup, configuredCleanup, "default")
	return trailer.Comments{Prefix: prefix, Stripped: mode == "strip" || mode == "default" && edited}, nil
}

// mayHaveComments spares most commits the start of git.
func mayHaveComments(message []byte) bool {
	for line := range bytes.Lines(message) {
		if bytes.ContainsAny(line[:1], commentStarts) {
			return true
		}
	}
	return false
}

// chosenPrefix reads git's own choice off the last line that it wrote.
func chosenPrefix(message []byte) string {
	above, _, _ := bytes.Cut(message, []byte(" ------------------------ >8 ------------------------\n"))
	above = bytes.TrimRight(above, "\n")
	last := above[bytes.LastIndexByte(above, '\n')+1:]
	if !mayHaveComments(last) {
		return ""
	}
	return string(last[:1])
}

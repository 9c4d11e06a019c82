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
	prefix, configuredCleanup, err := readCommentSettings(ctx)
	if err != nil {
		return trailer.Comments{}, err
	}

	if strings.EqualFold(prefix, "auto") {
		prefix = ""
		if edited {
			prefix = chosenPrefix(message)
		}
	}

	mode := cmp.Or(cleanup, configuredCleanup, "default")
	stripped := mode == "strip" || (mode == "default" && edited)
	return trailer.Comments{Prefix: prefix, Stripped: stripped}, nil
}

// readCommentSettings returns "" for what git's configuration does not set.
func readCommentSettings(ctx context.Context) (prefix, cleanup string, err error) {
	const keys = `^(core\.comment(char|string)|commit\.cleanup)$`
	out, err := git.Repo{}.Output(ctx, "config", "--null", "--get-regexp", keys)
	if err != nil && git.ExitCode(err) != 1 { // 1: none is set
		return "", "", err
	}

	for entry := range strings.SplitSeq(string(out), "\x00") {
		switch key, value, _ := strings.Cut(entry, "\n"); key {
		case "core.commentchar", "core.commentstring":
			prefix = value
		case "commit.cleanup":
			cleanup = value
		}
	}
	return prefix, cleanup, nil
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
	const scissors = " ------------------------ >8 ------------------------\n"
	above, _, _ := bytes.Cut(message, []byte(scissors))
	above = bytes.TrimRight(above, "\n")

	lastLine := above[bytes.LastIndexByte(above, '\n')+1:]
	if !mayHaveComments(lastLine) {
		return ""
	}
	return string(lastLine[:1])
}

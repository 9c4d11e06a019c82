package setup

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"provenance/internal/base/files"
)

// Our lines in a file stand between these two, which are comments in sh, YAML and ignore files.
const (
	blockStart = "# >>> provenance: 'provenance uninstall' removes these lines"
	blockEnd   = "# <<< provenance"
)

// madeHere marks a file that did not exist before. It goes when nothing else is left in it.
const madeHere = "# Made by 'provenance install'.\n"

// cutBlock returns the text around our lines.
func cutBlock(text string) (before, after string, found bool) {
	before, rest, _ := strings.Cut(text, blockStart)
	if _, after, found = strings.Cut(rest, blockEnd); !found {
		return text, "", false
	}
	_, after, _ = strings.Cut(after, "\n")
	return before, after, true
}

func hasBlock(path string) bool {
	text, _ := files.ReadOptional(path) // a file that cannot be read holds nothing of ours
	_, _, found := cutBlock(text)
	return found
}

// preambleOf returns the start of a file that has to stay first: a byte order mark, and then a
// script's "#!" line or everything up to a YAML document's "---".
func preambleOf(path, text string) string {
	rest := strings.TrimPrefix(text, "\ufeff")
	afterMark := len(text) - len(rest)
	if strings.HasPrefix(rest, "#!") {
		return text[:afterMark+strings.IndexByte(rest, '\n')+1]
	}

	if isYAML(path) {
		end := afterMark
		for line := range strings.Lines(rest) {
			end += len(line)
			if strings.TrimSpace(line) == "---" && strings.HasSuffix(line, "\n") {
				return text[:end]
			}
		}
	}
	return text[:afterMark]
}

func isYAML(path string) bool { return filepath.Ext(path) == ".yml" || filepath.Ext(path) == ".yaml" }

func asBlock(lines string) string { return blockStart + "\n" + lines + blockEnd + "\n" }

// newFile returns the content of a file that has nothing but our lines.
func newFile(lines string, mode fs.FileMode) []byte {
	if isScript := mode&0o100 != 0; isScript {
		return []byte(shebang + madeHere + asBlock(lines))
	}
	return []byte(madeHere + asBlock(lines))
}

// isOnlyOurs reports whether a file is as newFile made it, whatever our lines are.
func isOnlyOurs(path string) bool {
	text, _ := files.ReadOptional(path) // as in hasBlock
	before, after, found := cutBlock(text)
	return found && strings.TrimPrefix(before+after, shebang) == madeHere
}

// putBlock makes lines our part of the file, as near its top as they can be. A missing file is
// made with mode, as a script if that is executable.
func (j *job) putBlock(path, lines string, mode fs.FileMode) error {
	if !files.Exists(path) {
		return j.recordUnless(files.Create(path, newFile(lines, mode), mode), "created", path)
	}

	block := asBlock(lines)
	text, err := files.ReadOptional(path)
	if err != nil {
		return err
	}

	before, after, found := cutBlock(text)
	action := "updated"
	if !found {
		before = preambleOf(path, text)
		after = text[len(before):]
		action = "extended"
	}

	if before+block+after == text {
		return nil
	}
	return j.recordUnless(files.Rewrite(path, []byte(before+block+after)), action, path)
}

// dropBlock undoes putBlock.
func (j *job) dropBlock(ctx context.Context, path string) error {
	text, _ := files.ReadOptional(path) // as in hasBlock
	before, after, found := cutBlock(text)
	switch {
	case !found:
		return nil
	case j.isCommitted(ctx, path):
		j.keep(path, "its lines are committed, and now do nothing here")
		return nil
	case isOnlyOurs(path):
		return j.recordUnless(os.Remove(path), "removed", path)
	default:
		return j.recordUnless(files.Rewrite(path, []byte(before+after)), "restored", path)
	}
}

// isCommitted reports whether our lines in a file are the project's by now. Other people rely on
// them, and without binarySetting they do nothing.
func (j *job) isCommitted(ctx context.Context, path string) bool {
	if !j.inWorktree(path) {
		return false
	}

	_, err := j.repo.Output(ctx,
		"--literal-pathspecs", "grep", "--quiet", "--fixed-strings", blockStart, "HEAD", "--", path)
	return err == nil
}

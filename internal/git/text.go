package git

import (
	"strconv"
	"strings"
)

// asLines returns the input of a command that reads --stdin.
func asLines(items []string) []byte { return []byte(strings.Join(items, "\n") + "\n") }

// splitNUL returns the fields of what git printed with -z.
func splitNUL(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

// unquotePath undoes the quotes that git puts around a path with unusual characters.
func unquotePath(path string) string {
	if unquoted, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return unquoted
	}
	return path
}

func isHex(text string) bool { return text != "" && strings.Trim(text, "0123456789abcdef") == "" }

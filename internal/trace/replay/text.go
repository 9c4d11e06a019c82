package replay

import (
	"strings"
	"unicode"
	"unsafe"

	"provenance/internal/base/lazy"
)

const (
	// significantBytes is the length of the shortest key that says more than punctuation does.
	significantBytes = 6
	// A line is distinctive from this many bytes of key, and this many words.
	distinctiveBytes = 16
	distinctiveWords = 3
)

// keyOf returns what is left of a line after any formatter:
// no spaces, one kind of quote, and no comma or semicolon at the end.
func keyOf(line string) string { return strings.TrimRight(withoutSpace(line), ",;") }

func withoutSpace(text string) string { return stripSpace(text, false) }

func stripSpace(text string, keepsLines bool) string {
	stripped := make([]byte, len(text))
	size := 0
	for i := range len(text) {
		char := text[i]
		if char == '\'' {
			char = '"'
		}

		// Every byte is written, and one that is not wanted is overwritten by the next.
		stripped[size] = char
		if char > ' ' || (char == '\n' && keepsLines) {
			size++
		}
	}
	return unsafe.String(unsafe.SliceData(stripped), size) // nothing else has those bytes
}

// keysOf returns the key of each line of a text. They share their memory, which is much quicker than a copy each.
func keysOf(text string) []string {
	keys := strings.Split(stripSpace(text, true), "\n")
	for i, key := range keys {
		keys[i] = strings.TrimRight(key, ",;")
	}
	return keys
}

// boilerplate is what anyone would write in the same way: imports, passing an error on, a licence's notice.
var boilerplate = lazy.Regexp(`^(?:import |from \S+ import |use [\w:]+|using [\w.]+;` +
	`|#include |#!/|package |require[ (]` +
	`|(?:\w+ )?"[\w./-]+"$|(?:const|let|var) .* = require\(` +
	`|if err != nil|return (?:(?:nil|""|0|false), )*(?:err|nil)$` +
	`|if __name__ == |public static void main|def __init__\(self\):` +
	`|\W*(?:Copyright |SPDX-License|Licensed under|Use of this source code))`)

// isDistinctive reports whether a line is unlikely to be written twice by chance.
func isDistinctive(line string) bool {
	if len(keyOf(line)) < distinctiveBytes {
		return false
	}

	// Scripts without spaces between their words have one in each letter or two.
	words := len(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	isUnspaced := strings.ContainsFunc(line, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	})
	return (words >= distinctiveWords || isUnspaced) && !isBoilerplate(line)
}

func isBoilerplate(line string) bool { return boilerplate().MatchString(strings.TrimSpace(line)) }

func countsOf(keys []string) map[string]int {
	counts := make(map[string]int, len(keys))
	for _, key := range keys {
		counts[key]++
	}
	return counts
}

// SignificantKey returns what is left of a line after any formatter, or "" if that is little more than punctuation.
func SignificantKey(line string) string {
	if key := keyOf(line); len(key) >= significantBytes {
		return key
	}
	return ""
}

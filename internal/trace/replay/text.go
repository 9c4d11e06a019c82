package replay

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"

	"provenance/internal/base/lazy"
)

const (
	// shortestTelling is the length of the shortest key that says more than punctuation does.
	shortestTelling = 6
	// A line is distinctive from this many bytes of key, and this many words.
	distinctiveBytes = 16
	distinctiveWords = 3
)

// keyOf returns what is left of a line after any formatter:
// no spaces, one kind of quote, and no comma or semicolon at the end.
func keyOf(line string) string { return strings.TrimRight(squeeze(line), ",;") }

func squeeze(text string) string { return squeezeTo(text, false) }

func squeezeTo(text string, keepsLines bool) string {
	squeezed := make([]byte, len(text))
	size := 0
	for i := range len(text) {
		char := text[i]
		if char == '\'' {
			char = '"'
		}

		// Every byte is written, and one that is not wanted is overwritten by the next.
		squeezed[size] = char
		if char > ' ' || (char == '\n' && keepsLines) {
			size++
		}
	}
	return string(squeezed[:size])
}

// keysOf returns the key of each line of a text. They share their memory, which is much quicker than a copy each.
func keysOf(text string) []string {
	keys := strings.Split(squeezeTo(text, true), "\n")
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

// counterparts returns, for each of the keys after, the index of the one before that it continues, or -1.
func counterparts(before, after []string) []int {
	// The library compares runes, so each key gets one. Those from here on are all valid.
	const firstRune = 0xE000
	runes := map[string]rune{}
	encode := func(keys []string) []rune {
		encoded := make([]rune, len(keys))
		for i, key := range keys {
			if runes[key] == 0 {
				runes[key] = firstRune + rune(len(runes))
			}
			encoded[i] = runes[key]
		}
		return encoded
	}

	// A key that only one side has cannot be matched. Without those, a rewrite takes no longer than a small edit.
	sharedBefore, placesBefore := alsoIn(before, after)
	sharedAfter, placesAfter := alsoIn(after, before)

	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // an answer must not depend on how busy the machine is

	found := slices.Repeat([]int{-1}, len(after))
	for _, change := range differ.DiffMainRunes(encode(sharedBefore), encode(sharedAfter), false) {
		for range change.Text {
			if change.Type == diffmatchpatch.DiffEqual {
				found[placesAfter[0]] = placesBefore[0]
			}
			if change.Type != diffmatchpatch.DiffInsert {
				placesBefore = placesBefore[1:]
			}
			if change.Type != diffmatchpatch.DiffDelete {
				placesAfter = placesAfter[1:]
			}
		}
	}
	return found
}

// alsoIn returns those of some keys that others has too, and their indexes.
func alsoIn(keys, others []string) (shared []string, places []int) {
	counts := countsOf(others)
	for i, key := range keys {
		if counts[key] > 0 {
			shared, places = append(shared, key), append(places, i)
		}
	}
	return shared, places
}

func countsOf(keys []string) map[string]int {
	counts := make(map[string]int, len(keys))
	for _, key := range keys {
		counts[key]++
	}
	return counts
}

// TellingKey returns what is left of a line after any formatter, or "" if that is little more than punctuation.
func TellingKey(line string) string {
	if key := keyOf(line); len(key) >= shortestTelling {
		return key
	}
	return ""
}

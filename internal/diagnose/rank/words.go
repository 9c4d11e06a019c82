package rank

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"

	"provenance/internal/base/words"
)

func separatesNames(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// identifiersIn returns the names in a line of code, outside its strings and its comment. A name
// that follows a dot keeps the dot, and one that is called keeps the bracket.
func identifiersIn(text string) []string {
	var names []string
	var quote rune
	var escaped bool
	start := -1 // of the name that is being read

	// The space ends the last name.
	for i, r := range text + " " {
		switch {
		case quote != 0:
			if r == quote && !escaped {
				quote = 0
			}
			escaped = r == '\\' && !escaped
		case !separatesNames(r):
			if start < 0 {
				start = i
			}
		default:
			if start >= 0 {
				names = append(names, withDotAndBracket(text, start, i))
			}
			start = -1

			if strings.HasPrefix(text[i:], "//") {
				return names
			}
			// A quote that is never closed is an apostrophe, or a lifetime in Rust.
			isQuote := r == '"' || r == '\''
			if isQuote && strings.ContainsRune(text[i+1:], r) {
				quote = r
			}
		}
	}
	return names
}

// withDotAndBracket returns a stretch of text, with any dot before it and any bracket after it.
func withDotAndBracket(text string, start, end int) string {
	if strings.HasSuffix(text[:start], ".") {
		start--
	}
	if strings.HasPrefix(text[end:], "(") {
		end++
	}
	return text[start:end]
}

// wordsIn yields the root of each name in text and the words that it is made of.
func wordsIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range strings.FieldsFuncSeq(text, separatesNames) {
			parts := words.Split(name)
			if len(parts) > 1 {
				parts = append(parts, name)
			}

			for _, part := range parts {
				mayBeWord := len(part) > 1 && len(part) <= 40
				if mayBeWord && !yield(wordRoot(strings.ToLower(part))) {
					return
				}
			}
		}
	}
}

// wordRoot takes off an English ending, so that "merges", "merged" and "merging" are one word.
func wordRoot(word string) string {
	const shortest = 4
	for _, ending := range []string{"ations", "ation", "ings", "ing", "able", "ers", "er", "ed", "es", "s", "e"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= shortest {
			return rest
		}
	}
	return word
}

func distinctWords(text string) []string { return slices.Compact(slices.Sorted(wordsIn(text))) }

// rarity weighs a word from near 0, if every unit outside the tests has it, to 1, if one has it or none.
func (p *program) rarity(word string) float64 {
	return 1 - math.Log(float64(max(len(p.unitsWith[word]), 1)))/math.Log(float64(p.codeUnits+2))
}

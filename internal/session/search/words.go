package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"provenance/internal/base/words"
)

// Texts and queries are split into words here, and not by SQLite, so that the index and the
// matching cannot disagree on what a word is.

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z') || ('0' <= r && r <= '9')
	}
	return unicode.In(r, unicode.L, unicode.N, unicode.M)
}

// standsAlone is true of the scripts that put no space between words. Each character counts as one.
func standsAlone(r rune) bool {
	return r >= utf8.RuneSelf &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
}

// wordsOf yields the runs of letters and digits in text.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := -1 // of the word under way
		last := ' '
		for i, r := range text {
			isInWord := isWordRune(r)
			endsWord := start >= 0 && (!isInWord || standsAlone(r) || standsAlone(last))
			if endsWord {
				if !yield(text[start:i]) {
					return
				}
				start = -1
			}

			if isInWord && start < 0 {
				start = i
			}
			last = r
		}

		if start >= 0 {
			yield(text[start:])
		}
	}
}

// startsWord reports whether a word, or a part of an identifier, may start at an offset.
func startsWord(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	r, _ := utf8.DecodeRuneInString(text[offset:])

	isInsideWord := isWordRune(before) && isWordRune(r) && !standsAlone(before) && !standsAlone(r)
	return !isInsideWord || words.StartsAt(text, offset)
}

// partsOf splits a word where the parts of an identifier start.
func partsOf(word string) (parts []string) {
	start := 0
	for i := range word {
		if i > 0 && words.StartsAt(word, i) {
			parts = append(parts, word[start:i])
			start = i
		}
	}
	return append(parts, word[start:])
}

// terms collects what the index is given of a text: its words, and the same with identifiers split into their parts.
type terms struct{ whole, parts strings.Builder }

func (t *terms) add(text string) {
	for word := range wordsOf(text) {
		writeFolded(&t.whole, word)
		for _, part := range partsOf(word) {
			writeFolded(&t.parts, part)
		}
	}
}

// spellings returns one text, or two if there is an identifier.
func (t *terms) spellings() []string {
	return slices.Compact([]string{t.whole.String(), t.parts.String()})
}

// writeFolded goes by way of upper case, which makes one letter of the two Greek sigmas.
func writeFolded(out *strings.Builder, word string) {
	for _, r := range word {
		out.WriteRune(unicode.ToLower(unicode.ToUpper(r)))
	}
	out.WriteByte(' ')
}

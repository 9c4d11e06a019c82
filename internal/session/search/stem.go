package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"provenance/internal/base/words"
)

// stopWords say nothing of what a session was about.
const stopWords = "a an and are as at be but by for from how i if in into is it its of on or so that the their then there" +
	" these this to was we were what when where which who why will with you"

// stemmer reduces words to what their forms and spellings share. It remembers its answers, and is for one goroutine.
type stemmer map[string][]string

// stemsOf returns the stem of a word, followed by those of its parts if it is an identifier.
func (s stemmer) stemsOf(word string) []string {
	stems, isKnown := s[word]
	if isKnown {
		return stems
	}

	pieces := []string{word}
	if parts := partsOf(word); len(parts) > 1 {
		pieces = append(pieces, parts...)
	}
	for _, piece := range pieces {
		if stem := stemOf(piece); stem != "" && !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	s[strings.Clone(word)] = stems
	return stems
}

// stemOf returns "" for a stop word, and for one so long that nobody remembers it.
func stemOf(word string) string {
	const longest = 80

	word = plainSpelling(word)
	if len(word) > longest || words.Has(stopWords, word) {
		return ""
	}
	stemming := snowballstem.NewEnv(word)
	english.Stem(stemming)
	return stemming.Current()
}

// plainSpelling drops letter case, accents and the forms that Unicode keeps for typesetting.
func plainSpelling(word string) string {
	if utf8.RuneCountInString(word) == len(word) {
		return strings.ToLower(word)
	}

	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || !isWordRune(r) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(word)))
}

// stemsOfQuery returns the distinct stems of a query. An identifier that stands alone is meant as it is written.
func stemsOfQuery(text string) (stems []string) {
	known := stemmer{}
	all := slices.Collect(wordsOf(text))
	for _, word := range all {
		for i, stem := range known.stemsOf(word) {
			if (i == 0 || len(all) > 1) && !slices.Contains(stems, stem) {
				stems = append(stems, stem)
			}
		}
	}
	return stems
}

// Package words splits identifiers into their words, and looks words up in lists.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split returns the words of an identifier, as they are written. "parseHTTPDate", "parse_http_date"
// and "parse-http-date" each have three, and "sessionIDs" has two.
func Split(name string) []string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

	var words []string
	for run := range strings.FieldsFuncSeq(name, isSeparator) {
		start := 0
		for offset := range run {
			if offset > 0 && StartsAt(run, offset) && !endsPluralAcronym(run, offset) {
				words, start = append(words, run[start:offset]), offset
			}
		}
		words = append(words, run[start:])
	}
	return words
}

// endsPluralAcronym reports whether an offset is that of the "D" in "IDs".
func endsPluralAcronym(name string, offset int) bool {
	rest, hasS := strings.CutPrefix(name[offset+1:], "s")
	next, _ := utf8.DecodeRuneInString(rest)
	return hasS && unicode.IsUpper(rune(name[offset-1])) && !unicode.IsLower(next)
}

// StartsAt reports whether a capital starts a word at an offset inside an identifier, as that of
// "Server" does in "newServer" and in "HTTPServer".
func StartsAt(name string, offset int) bool {
	r, size := utf8.DecodeRuneInString(name[offset:])
	if !unicode.IsUpper(r) {
		return false
	}

	before, _ := utf8.DecodeLastRuneInString(name[:offset])
	after, _ := utf8.DecodeRuneInString(name[offset+size:])
	return !unicode.IsUpper(before) || unicode.IsLower(after)
}

// Has reports whether a list of words, with white space between them, has a word.
// Such a list is a constant, so unlike a map it costs nothing when the program starts.
func Has(list, word string) bool {
	for offset := 0; word != ""; {
		at := strings.Index(list[offset:], word)
		if at < 0 {
			break
		}

		start, end := offset+at, offset+at+len(word)
		if (start == 0 || list[start-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return true
		}
		offset = start + 1
	}
	return false
}

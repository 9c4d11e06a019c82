package search

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// pattern is a query's text. No character of it has a meaning of its own, but a space fits any gap between words.
type pattern struct {
	text    string
	matcher *regexp.Regexp
}

func newPattern(text string) (pattern, error) {
	const gap = `[^\pL\pN\pM]+`

	pieces := strings.Fields(strings.ToValidUTF8(text, "\uFFFD"))
	text = strings.Join(pieces, " ")
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(piece)
	}

	matcher, err := regexp.Compile("(?i)" + strings.Join(pieces, gap))
	return pattern{text, matcher}, err
}

// expression returns what FTS5 is asked, or "" for a text without a word.
func (p pattern) expression() string {
	var query terms
	query.add(p.text)
	if query.whole.Len() == 0 {
		return ""
	}

	// The last word may go on.
	end := `"`
	last, _ := utf8.DecodeLastRuneInString(p.text)
	if isWordRune(last) && !standsAlone(last) {
		end = `"*`
	}

	// "HookMarker" is also the end of "entireHookMarker".
	return `"` + strings.Join(query.spellings(), end+` OR "`) + end
}

// find returns the place of the first match in text that starts a word.
func (p pattern) find(text string) (start, end int, found bool) {
	for offset := 0; offset < len(text); {
		match := p.matcher.FindStringIndex(text[offset:])
		if match == nil {
			break
		}

		start = offset + match[0]
		if startsWord(text, start) {
			return start, offset + match[1], true
		}

		// A match that does start a word may overlap this one.
		_, size := utf8.DecodeRuneInString(text[start:])
		offset = start + size
	}
	return 0, 0, false
}

// Excerpt is a match with some of the text around it, on one line.
type Excerpt struct{ Before, Match, After string }

func excerptOf(text string, start, end int) Excerpt {
	// These are in bytes.
	const (
		before       = 50
		longestMatch = 400
		after        = 110
	)

	from := max(start-before, 0)
	end = min(end, start+longestMatch)
	to := min(end+after, len(text))

	// Half a word at either end would only puzzle.
	if gap := strings.IndexAny(text[from:start], " \n"); from > 0 && gap >= 0 {
		from += gap
	}
	if gap := strings.LastIndexAny(text[end:to], " \n"); to < len(text) && gap >= 0 {
		to = end + gap
	}

	excerpt := Excerpt{oneLine(text[from:start]), oneLine(text[start:end]), oneLine(text[end:to])}
	excerpt.Before = strings.TrimLeft(excerpt.Before, " ")
	excerpt.After = strings.TrimRight(excerpt.After, " ")
	if from > 0 {
		excerpt.Before = "…" + excerpt.Before
	}
	if to < len(text) {
		excerpt.After += "…"
	}
	return excerpt
}

// oneLine keeps a space at either end, and drops the half of a character that a cut has left.
func oneLine(text string) string {
	// The dots shield the spaces at the ends from Fields.
	line := strings.Join(strings.Fields("."+strings.ToValidUTF8(text, "")+"."), " ")
	return line[1 : len(line)-1]
}

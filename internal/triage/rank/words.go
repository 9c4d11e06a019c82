package rank

import (
	"iter"
	"math"
	"strings"
	"unicode"
)

func separatesNames(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// identifiersIn returns the names in a line of code, outside its strings and its comment. A name
// that follows a dot keeps the dot.
func identifiersIn(text string) []string {
	var names []string
	start, quote, escaped := -1, rune(0), false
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
			if start > 0 && text[start-1] == '.' {
				start--
			}
			if start >= 0 {
				names = append(names, text[start:i])
			}
			if start = -1; strings.HasPrefix(text[i:], "//") {
				return names
			}
			if (r == '"' || r == '\'') && strings.ContainsRune(text[i+1:], r) {
				quote = r
			}
		}
	}
	return names
}

// wordsIn yields, in lower case, each name in text and the words that it is made of.
func wordsIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range strings.FieldsFuncSeq(text, separatesNames) {
			parts := partsOf(name)
			if len(parts) > 1 {
				parts = append(parts, name)
			}
			for _, part := range parts {
				if len(part) > 1 && len(part) <= 40 && !yield(strings.ToLower(part)) {
					return
				}
			}
		}
	}
}

// partsOf splits "parseHTTPDate" and "parse_http_date" alike.
func partsOf(name string) []string {
	var parts []string
	start := 0
	isUpper := func(i int) bool { return 'A' <= name[i] && name[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	for i := range len(name) + 1 {
		if i == len(name) || name[i] == '_' || i > 0 && isUpper(i) && (!isUpper(i-1) || isLower(i+1)) {
			if part := strings.TrimPrefix(name[start:i], "_"); part != "" {
				parts = append(parts, part)
			}
			start = i
		}
	}
	return parts
}

// rarity weighs a word from 0, if every unit has it, to 1, if one has it or none.
type rarity struct {
	units  int
	counts map[string]int
}

func newRarity(units []*unit) rarity {
	r := rarity{counts: map[string]int{}}
	for _, u := range units {
		if !u.inTests {
			r.units++
			for word := range u.words {
				r.counts[word]++
			}
		}
	}
	return r
}

func (r rarity) of(word string) float64 {
	return 1 - math.Log(float64(max(r.counts[word], 1)))/math.Log(float64(r.units+2))
}

// likeness is the share, by rarity, of a name's words that the other name has. "Round" is all in "TestRounding".
func (r rarity) likeness(name, other string) float64 {
	others := partsOf(strings.Join(strings.FieldsFunc(other, separatesNames), "_"))
	var shared, total float64
	for _, part := range partsOf(name) {
		part = strings.ToLower(part)
		weight := r.of(part)
		total += weight
		for _, candidate := range others {
			if isSameWord(part, strings.ToLower(candidate)) {
				shared += weight
				break
			}
		}
	}
	return shared / max(total, 0.01)
}

// isSameWord lets longer words differ in their endings.
func isSameWord(a, b string) bool {
	common := max(min(len(a), len(b))-1, 4)
	return a == b || len(a) >= common && len(b) >= common && a[:common] == b[:common]
}

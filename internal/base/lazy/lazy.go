// Package lazy puts off work until it is needed, since every agent's commit waits for this program to start.
package lazy

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Regexp returns a regular expression that is compiled on first use. It matches any of the alternatives.
func Regexp(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

// Matcher returns a test for an expression that runs it only on a text with its longest literal part.
// Go itself skips ahead only to a literal at the very start, and otherwise tries every position.
func Matcher(expression string) func(text string) bool {
	pattern := Regexp(expression)
	literal := sync.OnceValue(func() (longest string) {
		parsed, err := syntax.Parse(expression, syntax.Perl)
		if err != nil || parsed.Op != syntax.OpConcat {
			return ""
		}
		for _, part := range parsed.Sub {
			// U+FFFD also matches any byte that is not UTF-8.
			isExact := part.Op == syntax.OpLiteral && part.Flags&syntax.FoldCase == 0 && !slices.Contains(part.Rune, utf8.RuneError)
			if isExact && len(string(part.Rune)) > len(longest) {
				longest = string(part.Rune)
			}
		}
		return longest
	})
	return func(text string) bool { return strings.Contains(text, literal()) && pattern().MatchString(text) }
}

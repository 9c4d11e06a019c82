package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/coregx/ahocorasick"

	"provenance/internal/base/words"
)

// The generic rule matches wherever a "key" or a "token" has a value. Its own filter is an
// expression that takes a fraction of a millisecond a match, so the matches are judged here.

// isOrdinarySetting reports whether a match of the generic rule is no secret.
func (s *ruleSet) isOrdinarySetting(name, value string) bool {
	// The rule also finds its keywords inside words, such as "author" and "rapid".
	if hasOnlyLettersAnd(value, "_.-") || isOrdinaryName(name) || !hasKeyword(name) {
		return true
	}

	// Hexadecimal has few characters, and so often less entropy than is asked of the rest.
	const minEntropy, minRandomEntropy, minRandomLength = 3.5, 2.5, 16
	if len(value) >= minRandomLength && looksRandom(value) {
		return entropy(value) <= minRandomEntropy
	}
	return entropy(value) <= minEntropy || s.hasCommonWord(value)
}

// isPlaceholder knows the values that manuals show, such as your_api_key and github_pat_xxxx.
func isPlaceholder(_, value string) bool {
	lower := strings.ToLower(value)
	hasOnlyWords := hasOnlyLettersAnd(value, "_-") && strings.ContainsAny(value, "_-")
	return hasOnlyWords && (slices.Contains(wordsOf(lower), "your") || strings.HasSuffix(lower, "xxx"))
}

// isSentence knows a form's label or message, such as "Enter your password".
func isSentence(finding map[string]any) bool {
	value, _ := finding["secret"].(string)
	return strings.Contains(value, " ") && hasOnlyLettersAnd(value, " .") && slices.ContainsFunc(wordsOf(value), isFiller)
}

func hasKeyword(name string) bool {
	for _, word := range wordsOf(name) {
		endsInKey := strings.HasSuffix(word, "key") && !words.Has("monkey donkey turkey hotkey pubkey", word)
		isKeyword := words.Has("api access keys tokens oauth authorization authentication", word)
		if endsInKey || isKeyword || isSecretName(word) {
			return true
		}
	}
	return false
}

// isOrdinaryKey is for a variable such as SORT_KEY, which only a generated value shows to be a secret.
func (s *ruleSet) isOrdinaryKey(name, value string) bool {
	return isOrdinaryName(name) || s.isNotGenerated(value)
}

func (s *ruleSet) hasCommonWord(value string) bool {
	words := s.commonWords()
	return words != nil && words.IsMatch([]byte(strings.ToLower(value)))
}

// listedWords returns the long list of words in the generic rule's filter, or nil if it has none.
func listedWords(filter string) *ahocorasick.Automaton {
	var words []string
	for _, match := range regexp.MustCompile(`(?m)^  "([^"]+)",$`).FindAllStringSubmatch(filter, -1) {
		words = append(words, strings.ToLower(match[1]))
	}

	automaton, err := ahocorasick.NewBuilder().AddStrings(words).Build()
	if err != nil {
		return nil // more is redacted
	}
	return automaton
}

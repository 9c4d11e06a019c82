package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheQuickTestPassesEveryMatch(t *testing.T) {
	tried := map[*rule]bool{}
	for _, rules := range redactorFor(t).rules.byKeyword {
		for _, rule := range rules {
			if rule.scan != nil {
				continue
			}
			if tried[rule] {
				continue
			}
			tried[rule] = true

			// Without word boundaries, a generated text nearly always matches.
			matches := rapid.StringMatching(strings.ReplaceAll(rule.pattern().String(), `\b`, ""))
			for seed := range 5 {
				text := matches.Example(seed)
				if lower := strings.Map(toASCIILower, text); !rule.pattern().mayMatch(lower) {
					t.Errorf("%s would miss %q", rule.id, text)
				}
			}
		}
	}
}

// toASCIILower also folds the two letters outside ASCII that a pattern takes for s and k.
func toASCIILower(r rune) rune {
	switch {
	case r == 'ſ':
		return 's'
	case r == '\u212a':
		return 'k'
	case 'A' <= r && r <= 'Z':
		return r - 'A' + 'a'
	default:
		return r
	}
}

package lazy

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestAMatcherAgreesWithItsExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	joined := func(pieces []string) string {
		var text strings.Builder
		for range 1 + random.IntN(4) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}

	for range 2000 {
		expression := joined([]string{"ab", "a", "B", "é", `\b`, "^", "|", "(?i)", "(?:ab)?", "b*", "[aA]", `\x{FFFD}`})
		pattern, matches := regexp.MustCompile(expression), Matcher(expression)
		for range 10 {
			if text := joined([]string{"ab", "a", "b", "AB", "é", "É", " ", "\xff"}); matches(text) != pattern.MatchString(text) {
				t.Fatalf("%q on %q: got %v", expression, text, matches(text))
			}
		}
	}
}

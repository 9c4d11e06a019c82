package redact

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// compiled is a rule's pattern, with what makes searching for it quick.
type compiled struct {
	*regexp.Regexp
	// spansLines is true when a match may cover any number of lines.
	spansLines bool
	// mayMatch is a test, far quicker than the pattern, that every text with a match passes.
	mayMatch test
}

// test is given text in small letters.
type test func(lower string) bool

func allOf(tests []test) test {
	return func(lower string) bool {
		return !slices.ContainsFunc(tests, func(passes test) bool { return !passes(lower) })
	}
}

func anyOf(tests []test) test {
	return func(lower string) bool {
		return slices.ContainsFunc(tests, func(passes test) bool { return passes(lower) })
	}
}

// compileLazily compiles a pattern on first use, since most rules' keywords never occur.
func compileLazily(pattern string) func() compiled {
	return sync.OnceValue(func() compiled {
		expression := regexp.MustCompile(pattern)
		tree, _ := syntax.Parse(pattern, syntax.Perl) // it has just compiled

		mayMatch := needs(tree)
		if mayMatch == nil {
			mayMatch = func(string) bool { return true }
		}
		return compiled{Regexp: expression, spansLines: spansLines(tree, false), mayMatch: mayMatch}
	})
}

// needs returns a test for the words and the long runs of characters without which node cannot
// match, or nil if there are none.
func needs(node *syntax.Regexp) test {
	const longRun = 10
	isRepeat := node.Op == syntax.OpRepeat
	isLongRun := isRepeat && node.Min >= longRun && node.Sub[0].Op == syntax.OpCharClass
	isAtLeastOnce := node.Op == syntax.OpPlus || (isRepeat && node.Min > 0)

	switch {
	case node.Op == syntax.OpLiteral:
		word := strings.ToLower(string(node.Rune))
		if !isPrintable(word) {
			return nil
		}
		return func(lower string) bool { return strings.Contains(lower, word) }
	case isLongRun:
		return needsRun(node.Sub[0].Rune, node.Min)
	case node.Op == syntax.OpCapture || isAtLeastOnce:
		return needs(node.Sub[0])
	case node.Op != syntax.OpConcat && node.Op != syntax.OpAlternate:
		return nil
	}

	var tests []test
	for _, sub := range slices.Backward(node.Sub) { // the secret, which is the rarest part, comes last
		if test := needs(sub); test != nil {
			tests = append(tests, test)
		}
	}

	switch {
	case node.Op == syntax.OpConcat && len(tests) > 0:
		return allOf(tests)
	case node.Op == syntax.OpAlternate && len(tests) == len(node.Sub):
		return anyOf(tests)
	default:
		return nil
	}
}

// needsRun returns a test for length characters in a row from the ranges of a class.
func needsRun(ranges []rune, length int) test {
	var inClass [256]bool
	for bounds := range slices.Chunk(ranges, 2) {
		first, last := bounds[0], bounds[1]
		for r := first; r <= min(last, unicode.MaxASCII); r++ {
			inClass[unicode.ToLower(r)] = true
		}

		// Beyond ASCII, any byte may be part of a character of the class.
		if last > unicode.MaxASCII {
			for b := utf8.RuneSelf; b < len(inClass); b++ {
				inClass[b] = true
			}
		}
	}

	// Looking from the far end of a possible run lets most bytes be skipped.
	return func(lower string) bool {
		for start := 0; start+length <= len(lower); {
			at := start + length - 1
			for at >= start && inClass[lower[at]] {
				at--
			}
			if at < start {
				return true
			}
			start = at + 1
		}
		return false
	}
}

// spansLines reports whether a newline can be matched inside a repetition that goes beyond reach.
func spansLines(node *syntax.Regexp, repeated bool) bool {
	switch node.Op {
	case syntax.OpAnyChar:
		return repeated
	case syntax.OpLiteral:
		return repeated && slices.Contains(node.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(node.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return repeated
			}
		}
		return false
	default:
		repeated = repeated || repeatsFar(node)
		return slices.ContainsFunc(node.Sub, func(sub *syntax.Regexp) bool { return spansLines(sub, repeated) })
	}
}

func repeatsFar(node *syntax.Regexp) bool {
	if node.Op != syntax.OpRepeat {
		return node.Op == syntax.OpStar || node.Op == syntax.OpPlus
	}

	isUnbounded := node.Max < 0
	return isUnbounded || node.Max > reach || node.Sub[0].Op == syntax.OpConcat
}

package redact

import (
	"strings"
)

// This file has small tests of bytes and words, which know nothing of secrets.

const digits = "0123456789"

func isOneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

func startsWithOneOf(text, set string) bool { return text != "" && isOneOf(text[0], set) }

// withoutLeadingDigits is several times quicker than [strings.TrimLeft], and is asked of every line.
func withoutLeadingDigits(text string) string {
	for text != "" && classOf(text[0]) == digit {
		text = text[1:]
	}
	return text
}

func isLetter(b byte) bool { return classOf(b) == lower || classOf(b) == upper }

// hasOnlyLettersAnd reports whether each byte of text is a letter, or one of others.
func hasOnlyLettersAnd(text, others string) bool {
	for i := range len(text) {
		if !isLetter(text[i]) && !isOneOf(text[i], others) {
			return false
		}
	}
	return true
}

func hasBothCases(text string) bool {
	return strings.ToLower(text) != text && strings.ToUpper(text) != text
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// class is the kind of an ASCII character.
type class int

const (
	other class = iota
	lower
	upper
	digit
)

func classOf(b byte) class {
	switch {
	case 'a' <= b && b <= 'z':
		return lower
	case 'A' <= b && b <= 'Z':
		return upper
	case '0' <= b && b <= '9':
		return digit
	default:
		return other
	}
}

package report

import (
	"strings"

	"provenance/internal/base/lazy"
)

// A forge finds mentions, issue numbers and links after it has parsed Markdown, so escaping does
// not stop them. It leaves code alone, so untrusted text is written as code.

// code returns untrusted text as a code span of at most width columns.
func code(text string, width int) string {
	text = clip(text, width)
	if text == "" {
		return ""
	}

	ticks := backticksAround(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " " // or a backtick at its edge would join the others
	}
	return ticks + text + ticks
}

// fenced returns untrusted lines as a code block, which must not stand inside a list.
func fenced(language string, lines []string) string {
	text := Inert(strings.Join(lines, "\n"))
	ticks := backticksAround(text, 3)
	return ticks + language + "\n" + text + "\n" + ticks
}

// Fenced returns untrusted text as a block that it cannot end.
func Fenced(text string) string { return fenced("text", linesOf(text)) }

// backticksAround returns a run of backticks that the text cannot close.
func backticksAround(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

// plainWord is a word with the punctuation of a sentence, and nothing that a forge would act on.
var plainWord = lazy.Regexp(`^(·|[("]?[\pL\pN]+(['-]\pL+)*%?[)"]?[,.:;]?)$`)

// prose returns a sentence that has untrusted parts. Whatever is not a plain word becomes code.
func prose(text string) string {
	words := strings.Fields(clip(text, 600))
	for i, word := range words {
		startsList := i == 0 && isListNumber(word)
		if plainWord().MatchString(word) && !startsList {
			continue
		}

		// The sentence's punctuation stays outside the code.
		body := word[:1] + strings.TrimRight(word[1:], ",.;")
		words[i] = code(body, len(body)) + word[len(body):]
	}
	return strings.Join(words, " ")
}

// isListNumber is true of a word such as "1." or "2)", and false of a bare number.
func isListNumber(word string) bool {
	const digits = "0123456789"
	return strings.Trim(word, digits) != "" && strings.Trim(word, digits+".)") == ""
}

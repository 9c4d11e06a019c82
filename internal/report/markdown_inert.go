package report

import (
	"regexp"
	"strings"
	"sync"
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
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// fenced returns untrusted lines as a code block, which must not stand inside a list.
func fenced(language string, lines []string) string {
	text := Inert(strings.Join(lines, "\n"))
	ticks := backticksAround(text, 3)
	return ticks + language + "\n" + text + "\n" + ticks
}

func backticksAround(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

var plainWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(·|[("]?[\pL\pN]+(['-]\pL+)*%?[)"]?[,.:;]?)$`)
})

// prose returns a sentence that has untrusted parts. Whatever is not a plain word becomes code.
func prose(text string) string {
	words := strings.Fields(clip(text, 600))
	for i, word := range words {
		// A number that starts a line could start a list.
		if !plainWord().MatchString(word) || i == 0 && strings.Trim(word, "0123456789") != "" && strings.Trim(word, "0123456789.)") == "" {
			body := word[:1] + strings.TrimRight(word[1:], ",.;")
			words[i] = code(body, len(body)) + word[len(body):]
		}
	}
	return strings.Join(words, " ")
}

package prompt

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxPassedOver bounds how much of a transcript is read for a title.
const maxPassedOver = 4

// Title finds what a session is about among its first prompts. The zero value is ready.
type Title struct {
	first, best string
	passedOver  int
}

// Offer takes the session's next prompt.
func (t *Title) Offer(text string) {
	text = strings.TrimSpace(text)
	if text == "" || t.Settled() {
		return
	}

	t.first = cmp.Or(t.first, text)
	if SaysWhatIsWanted(text) {
		t.best = Headline(text)
	} else {
		t.passedOver++
	}
}

// Settled reports whether later prompts can no longer change the title.
func (t *Title) Settled() bool { return t.best != "" || t.passedOver == maxPassedOver }

// String returns the title, which is empty until a prompt is offered.
func (t *Title) String() string { return cmp.Or(t.best, t.first) }

// Headline returns text from its most telling line on. For a plan, that is the plan's own
// heading, and not the fixed line that introduces every plan.
func Headline(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	first = strings.TrimSpace(first)
	rest = strings.TrimSpace(rest)

	introduces := strings.HasSuffix(first, ":") && rest != ""
	switch {
	case isHeading(first):
		return withoutHeadingMarks(text)
	case introduces && isHeading(rest):
		return withoutHeadingMarks(rest)
	case introduces:
		return first + " " + rest
	default:
		return text
	}
}

func isHeading(line string) bool {
	return strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
}

func withoutHeadingMarks(text string) string {
	return strings.TrimPrefix(strings.TrimLeft(text, "# "), "Plan: ")
}

const maxTitleRunes = 160

// Shorten keeps the first line of a title. It cuts between words, since half a secret would no
// longer be recognised, and so not redacted.
func Shorten(title string) string {
	title, _, _ = strings.Cut(strings.TrimSpace(title), "\n")
	title = strings.ToValidUTF8(strings.TrimSpace(title), "\uFFFD")
	if utf8.RuneCountInString(title) <= maxTitleRunes {
		return strings.Clone(title) // or it would keep the whole prompt in memory
	}

	// Scripts beyond ASCII may have no spaces, and may be cut anywhere.
	isInWord := func(r rune) bool { return r < utf8.RuneSelf && !unicode.IsSpace(r) }
	title = string([]rune(title)[:maxTitleRunes])
	title = strings.TrimRightFunc(title, isInWord)
	return strings.TrimSpace(title) + "…"
}

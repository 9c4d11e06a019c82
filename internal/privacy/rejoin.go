package privacy

import (
	"context"
	"strings"
	"unicode"
)

// rejoined redacts text again if it has characters that a renderer drops, which can join the halves of a secret.
func (g *Gate) rejoined(ctx context.Context, text string) string {
	visible := strings.Map(func(r rune) rune {
		if isDroppedByRenderers(r) {
			return -1
		}
		return r
	}, text)

	if visible != text {
		text = g.redactor.Text(ctx, visible)
	}
	if !strings.ContainsAny(text, markdownMarks) {
		return text
	}

	// Only Markdown drops its marks, so a line keeps them unless they hid a secret.
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !hasMarkInWord(line) {
			continue
		}
		joined := withoutMarks(line)
		if redacted := g.redactor.Text(ctx, joined); redacted != joined {
			lines[i] = redacted
		}
	}
	return strings.Join(lines, "\n")
}

func isDroppedByRenderers(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// markdownMarks enclose code and emphasis.
const markdownMarks = "*`"

var withoutMarks = strings.NewReplacer("*", "", "`", "").Replace

// hasMarkInWord is true of "key_**abc**", and false of "key **abc**".
func hasMarkInWord(line string) bool {
	for {
		start := strings.IndexAny(line, markdownMarks)
		if start < 0 {
			return false
		}

		rest := strings.TrimLeft(line[start:], markdownMarks)
		if start > 0 && rest != "" && mayBeInSecret(line[start-1]) && mayBeInSecret(rest[0]) {
			return true
		}
		line = rest
	}
}

func mayBeInSecret(b byte) bool {
	return unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)) || strings.IndexByte("_-+/", b) >= 0
}

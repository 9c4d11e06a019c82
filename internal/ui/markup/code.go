package markup

import (
	"html/template"
	"strings"
)

// The classes of the style sheet.
const (
	plainClass   = ""
	commentClass = "c"
	stringClass  = "s"
	numberClass  = "n"
	keywordClass = "k"
	callClass    = "f"
)

// Code colours neighbouring lines of a file, or of the language with that name. It returns as many as it is given.
// They may be any part of the file, so a quote that is not closed among them is taken for plain text.
func Code(name string, lines []string) []template.HTML {
	syntax := languageOf(name)
	coloured := make([]template.HTML, 0, len(lines))
	var line strings.Builder

	for rest := joined(lines); rest != ""; {
		class, length := plainClass, len(rest)
		if syntax != nil {
			class, length = syntax.token(rest)
		}

		for piece := range strings.Lines(rest[:length]) {
			text, endsLine := strings.CutSuffix(piece, "\n")
			writeSpan(&line, class, text)
			if endsLine {
				coloured = append(coloured, template.HTML(line.String()))
				line.Reset()
			}
		}
		rest = rest[length:]
	}
	return coloured
}

// joined ends each line with a line break, and leaves none inside it.
func joined(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.ReplaceAll(line, "\n", " ") + "\n")
	}
	return text.String()
}

func writeSpan(out *strings.Builder, class, text string) {
	if class == plainClass || text == "" {
		out.WriteString(escape(text))
		return
	}
	out.WriteString(`<span class="` + class + `">` + escape(text) + "</span>")
}

func escape(text string) string { return template.HTMLEscapeString(text) }

// token returns the first token of a text that ends with a line break.
func (l *language) token(text string) (class string, length int) {
	if l.comment != "" && strings.HasPrefix(text, l.comment) {
		return commentClass, strings.IndexByte(text, '\n')
	}
	if start, end := l.blockComment[0], l.blockComment[1]; start != "" && strings.HasPrefix(text, start) {
		_, after, _ := strings.Cut(text[len(start):], end)
		return commentClass, len(text) - len(after)
	}

	for _, quote := range l.longQuotes {
		if rest, isQuoted := strings.CutPrefix(text, quote); isQuoted {
			if _, after, isClosed := strings.Cut(rest, quote); isClosed {
				return stringClass, len(text) - len(after)
			}
			return plainClass, len(quote)
		}
	}

	switch first := text[0]; {
	case strings.IndexByte(l.quotes, first) >= 0:
		return quoted(text)
	case isWordByte(first):
		return l.word(text)
	case first == '\\', strings.HasPrefix(text, "$#"), strings.HasPrefix(text, "{#"):
		return plainClass, 2 // the second character has lost its meaning
	default:
		return plainClass, 1
	}
}

func quoted(text string) (class string, length int) {
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return stringClass, i + 1
		}
	}
	return plainClass, 1
}

func (l *language) word(text string) (class string, length int) {
	for isWordByte(text[length]) {
		length++
	}

	switch {
	case l.isKeyword[text[:length]]:
		return keywordClass, length
	case text[0] >= '0' && text[0] <= '9':
		return numberClass, length
	case text[length] == '(':
		return callClass, length
	case text[length] == '#', text[length] == '\'' && length > len("rb"):
		return plainClass, length + 1 // as in page#top and don't
	default:
		return plainClass, length
	}
}

func isWordByte(b byte) bool {
	return b == '_' || b >= 0x80 || (b >= '0' && b <= '9') || (b >= 'a' && b <= 'z') || (b >= 'A' && b <= 'Z')
}

package markup

import (
	"html/template"
	"regexp"
	"strings"
)

// Marked returns a text with each match in a mark element. sought may be nil.
func Marked(text string, sought *regexp.Regexp) template.HTML {
	if sought == nil {
		return template.HTML(escape(text))
	}

	var out strings.Builder
	done := 0
	for _, match := range sought.FindAllStringIndex(text, -1) {
		out.WriteString(escape(text[done:match[0]]) + "<mark>" + escape(text[match[0]:match[1]]) + "</mark>")
		done = match[1]
	}
	return template.HTML(out.String() + escape(text[done:]))
}

package markup

import (
	"html/template"
	"strings"

	"provenance/internal/base/lazy"
)

// markedSpan has a group for each kind of span.
var markedSpan = lazy.Regexp(strings.Join([]string{
	"``(.+?)``",
	"`(.+?)`",
	// It stops at the next two stars. Or else each pair that is not closed would be followed to the end of its line.
	`\*\*(\S(?:(?:\*?[^*\n])*?\S)??)\*\*`,
	"\\B\\*(\\pL(?:[^*\n`]*[\\pL.!?])?)\\*\\B",
	`\B\[([^][\n]+)\]\(([^()\s]*[/.][^()\s]*)\)`,
}, "|"))

// The groups of markedSpan.
const (
	doubleCodeGroup = iota + 1
	codeGroup
	strongGroup
	emphasisGroup
	linkTextGroup
	addressGroup
)

// Inline renders a part of a text that stands on one line.
func Inline(text string) template.HTML { return template.HTML(spans(text)) }

// spans renders `code`, **strong** and *emphasised* stretches, and [links](to/somewhere).
func spans(text string) string {
	if !strings.ContainsAny(text, "`*[") {
		return escape(text)
	}

	var out strings.Builder
	done := 0
	for _, match := range markedSpan().FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string { return text[max(match[2*n], 0):max(match[2*n+1], 0)] }
		out.WriteString(escape(text[done:match[0]]) + span(group))
		done = match[1]
	}
	return out.String() + escape(text[done:])
}

func span(group func(int) string) string {
	switch code := group(doubleCodeGroup) + group(codeGroup); {
	case code != "":
		return "<code>" + escape(code) + "</code>"
	case group(strongGroup) != "":
		return "<strong>" + spans(group(strongGroup)) + "</strong>"
	case group(emphasisGroup) != "":
		return "<em>" + escape(group(emphasisGroup)) + "</em>"
	case group(linkTextGroup) == group(addressGroup):
		return escape(group(addressGroup))
	default:
		return spans(group(linkTextGroup)) + ` <span class="address muted">(` + escape(group(addressGroup)) + ")</span>"
	}
}

package view

import (
	"strings"

	"provenance/internal/base/lazy"
)

// Agents write Markdown. A page keeps what helps the reading of it, and nothing that could act:
// there are no links, images or raw HTML.

// BlockKind says how a part of a text is set.
type BlockKind string

// The kinds of block.
const (
	Paragraph BlockKind = "paragraph" // it keeps its line breaks, and so its lists
	Heading   BlockKind = "heading"
	Code      BlockKind = "code" // a fenced block, or a table
)

// Block is a part of a prompt or a reply.
type Block struct {
	Kind BlockKind
	Text string
}

// Span is a stretch of a block that is plain, code or strong.
type Span struct {
	Text             string
	IsCode, IsStrong bool
}

var (
	fenceLine   = lazy.Regexp("^(```+|~~~+)[^`]*$")
	headingLine = lazy.Regexp(`^#{1,6} +(.+)`)
	markedSpan  = lazy.Regexp("`([^`\n]+)`|\\*\\*([^*\n]+)\\*\\*")
)

// Blocks splits a text at its blank lines, headings and fences.
func Blocks(text string) []Block {
	var blocks []Block
	var kind BlockKind
	var lines []string

	// start ends the block under way, and begins one of another kind.
	start := func(next BlockKind) {
		if len(lines) > 0 {
			blocks = append(blocks, Block{kind, strings.Join(lines, "\n")})
		}
		kind = next
		lines = nil
	}

	fence := "" // what opened the code block under way
	for line := range strings.SplitSeq(text, "\n") {
		trimmed := strings.TrimSpace(line)
		lineKind := Paragraph
		if strings.HasPrefix(trimmed, "|") {
			lineKind = Code // a table
		}

		opening := fenceLine().FindStringSubmatch(trimmed)
		heading := headingLine().FindStringSubmatch(line)
		closesFence := fence != "" && strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == ""

		switch {
		case closesFence:
			fence = ""
			start("")
		case fence != "":
			lines = append(lines, line)
		case opening != nil:
			fence = opening[1]
			start(Code)
		case heading != nil:
			start("")
			blocks = append(blocks, Block{Heading, heading[1]})
		case trimmed == "":
			start("")
		default:
			if kind != lineKind {
				start(lineKind)
			}
			lines = append(lines, line)
		}
	}
	start("")
	return blocks
}

// Spans splits a block's text at its `code` and **strong** stretches.
func (b Block) Spans() []Span {
	var spans []Span
	done := 0
	for _, match := range markedSpan().FindAllStringSubmatchIndex(b.Text, -1) {
		spans = append(spans, Span{Text: b.Text[done:match[0]]})
		done = match[1]

		if isCode := match[2] >= 0; isCode {
			spans = append(spans, Span{Text: b.Text[match[2]:match[3]], IsCode: true})
			continue
		}
		for _, inner := range (Block{Text: b.Text[match[4]:match[5]]}).Spans() {
			inner.IsStrong = true
			spans = append(spans, inner)
		}
	}
	return append(spans, Span{Text: b.Text[done:]})
}

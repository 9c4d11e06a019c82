package markup

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

var (
	fenceLine   = lazy.Regexp("^ *(```+|~~~+) *(([^` ]*)[^`]*)$")
	languageTag = lazy.Regexp(`^[\w+#-]* *$`)
	headingLine = lazy.Regexp(`^#{1,6} +(.+)`)
	ruleLine    = lazy.Regexp(`^ *(?:---+|\*\*\*+|___+) *$`)
	itemStart   = lazy.Regexp(`^( *)(?:[-*]|(\d{1,9})[.)]) +`)
	tableRule   = lazy.Regexp(`^[ |:]*-[- :]*\|[- :|]*$|^ *\|[ :]*-[- :|]*$`)
)

// Prose renders a prompt or a reply. A paragraph keeps its line breaks and spaces, since people paste logs
// and code without a fence. A link is only text, with its address beside it. A plus starts no list,
// or the two sides of a pasted diff would look the same.
func Prose(text string) template.HTML {
	var p prose
	p.blocks(strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n"))
	return template.HTML(p.String())
}

type prose struct {
	strings.Builder
	// depth counts the lists and quotations that are open.
	depth int
}

// A block writes what starts at the first of some lines, and returns how many it took.
type block func(p *prose, lines []string) int

func (p *prose) blocks(lines []string) {
	p.depth++
	for len(lines) > 0 {
		write := p.blockAt(lines)
		if write == nil {
			write = (*prose).paragraph
		}
		lines = lines[write(p, lines):]
	}
	p.depth--
}

// blockAt returns nil for a line of a paragraph.
func (p *prose) blockAt(lines []string) block {
	const deepest = 8

	switch line := lines[0]; {
	case isBlank(line):
		return func(*prose, []string) int { return 1 }
	case fenceLine().MatchString(line):
		return (*prose).fence
	case headingLine().MatchString(line):
		return (*prose).heading
	case ruleLine().MatchString(line):
		return (*prose).rule
	case strings.Contains(line, "|") && len(lines) > 1 && tableRule().MatchString(lines[1]):
		return (*prose).table
	case p.depth < deepest && isQuoted(line):
		return (*prose).quotation
	case p.depth < deepest && itemStart().MatchString(line):
		return (*prose).list
	default:
		return nil
	}
}

func isBlank(line string) bool  { return strings.TrimSpace(line) == "" }
func isQuoted(line string) bool { return line == ">" || strings.HasPrefix(line, "> ") }

// countWhile returns how many lines at the start fit.
func countWhile(lines []string, fits func(string) bool) int {
	if i := slices.IndexFunc(lines, func(line string) bool { return !fits(line) }); i >= 0 {
		return i
	}
	return len(lines)
}

func (p *prose) paragraph(lines []string) int {
	count := 1
	for count < len(lines) && p.blockAt(lines[count:]) == nil {
		count++
	}
	p.WriteString("<p>" + spans(strings.Join(lines[:count], "\n")) + "</p>")
	return count
}

func (p *prose) heading(lines []string) int {
	p.WriteString("<h3>" + spans(headingLine().FindStringSubmatch(lines[0])[1]) + "</h3>")
	return 1
}

func (p *prose) rule([]string) int {
	p.WriteString("<hr>")
	return 1
}

func (p *prose) fence(lines []string) int {
	opening := fenceLine().FindStringSubmatch(lines[0])
	count := countWhile(lines[1:], func(line string) bool {
		line = strings.TrimSpace(line)
		return !strings.HasPrefix(line, opening[1]) || strings.Trim(line, opening[1][:1]) != ""
	})

	// People paste right behind the marks.
	code := lines[1 : 1+count]
	if !languageTag().MatchString(opening[2]) {
		code = slices.Concat(opening[2:3], code)
	}

	p.WriteString("<pre><code>")
	for i, line := range Code(opening[3], code) {
		if i > 0 {
			p.WriteString("\n")
		}
		p.WriteString(string(line))
	}
	p.WriteString("</code></pre>")
	return min(count+2, len(lines))
}

func (p *prose) quotation(lines []string) int {
	var inner []string
	for _, line := range lines[:countWhile(lines, isQuoted)] {
		inner = append(inner, strings.TrimPrefix(line[1:], " "))
	}

	p.WriteString("<blockquote>")
	p.blocks(inner)
	p.WriteString("</blockquote>")
	return len(inner)
}

// list takes the items of one kind that follow each other. An item has all the lines that are indented further.
func (p *prose) list(lines []string) (count int) {
	tag := "ul"
	if itemStart().FindStringSubmatch(lines[0])[2] != "" {
		tag = "ol"
	}

	p.WriteString("<" + tag + ">")
	for count < len(lines) {
		start := itemStart().FindStringSubmatch(lines[count])
		if start == nil || (start[2] != "") != (tag == "ol") {
			break
		}
		marker, indent, number := start[0], start[1], start[2]

		item := []string{lines[count][len(marker):]}
		for _, line := range lines[count+1:] {
			if !isBlank(line) && !strings.HasPrefix(line, indent+"  ") {
				break
			}
			spaces := len(line) - len(strings.TrimLeft(line, " "))
			item = append(item, line[min(spaces, len(marker)):])
		}
		count += len(item)

		if number == "" {
			p.WriteString("<li>")
		} else {
			fmt.Fprintf(p, `<li value="%s">`, number)
		}
		p.blocks(item)
		p.WriteString("</li>")
	}
	p.WriteString("</" + tag + ">")
	return count
}

func (p *prose) table(lines []string) int {
	rows := lines[2:]
	rows = rows[:countWhile(rows, func(line string) bool { return strings.Contains(line, "|") })]

	p.WriteString(`<div class="scroll"><table>`)
	p.row("th", lines[0])
	for _, row := range rows {
		p.row("td", row)
	}
	p.WriteString("</table></div>")
	return 2 + len(rows)
}

func (p *prose) row(tag, line string) {
	// A line has no line break, so one can stand for a bar that is text.
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, "\n")

	p.WriteString("<tr>")
	for cell := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|") {
		fmt.Fprintf(p, "<%s>%s</%[1]s>", tag, spans(strings.TrimSpace(strings.ReplaceAll(cell, "\n", "|"))))
	}
	p.WriteString("</tr>")
}

package report

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Terminal describes where text goes. Its zero value is a pipe or a file.
type Terminal struct {
	// Width is zero where lines are neither wrapped nor cut.
	Width int
	Color bool
}

// Printer writes reports as text. Call Flush at the end.
type Printer struct {
	Terminal
	// Sought is a text whose lines are kept when a long output loses its middle.
	Sought string
	// IsForModel leaves out the commands that start an agent.
	IsForModel bool

	// brevity is how many times over a report that must be short has had to give up detail.
	brevity int

	out  *bufio.Writer
	home string
	now  time.Time
}

// NewPrinter returns a printer that writes to w.
func NewPrinter(w io.Writer, terminal Terminal) *Printer {
	home, _ := os.UserHomeDir() // without one, paths are just not shortened
	return &Printer{Terminal: terminal, out: bufio.NewWriter(w), home: home, now: time.Now()}
}

// Text returns what a function prints, with no line wrapped or cut.
func Text(print func(*Printer)) string {
	var text strings.Builder
	p := NewPrinter(&text, Terminal{})
	print(p)
	_ = p.Flush() // a builder takes everything
	return text.String()
}

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// style is the parameter of an SGR escape sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// paint styles text that is already inert.
func (p *Printer) paint(s style, text string) string {
	if !p.Color || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// verbatim prints a line as it is, however wide.
func (p *Printer) verbatim(lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(p.out, strings.TrimRight(line, " "))
	}
}

// println prints a line, which wraps between words.
func (p *Printer) println(line string) { p.verbatim(p.Wrap(line)) }

// row prints one line, cut at the terminal's edge.
func (p *Printer) row(line string) {
	if p.Width > 0 {
		line = truncate(strings.TrimRight(line, " "), p.Width)
	}
	p.verbatim(line)
}

// room returns the columns that a row has left beside some text, but no more than most.
func (p *Printer) room(beside string, most int) int {
	// Less would say nothing, so a very narrow terminal cuts the row at its edge instead.
	const least = 10

	if p.Width == 0 {
		return most
	}
	return min(max(p.Width-ansi.StringWidth(beside), least), most)
}

const labelWidth = 9

func (p *Printer) label(text string) string { return pad(p.paint(faint, text), labelWidth) }

// field prints a label and its text, which wraps under itself. An empty label continues the last one.
func (p *Printer) field(label, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		indent := labelWidth + len(line) - len(strings.TrimLeft(line, " "))
		p.verbatim(p.wrap(p.label(label)+defuse(line), indent, "")...)
		label = ""
	}
}

// command prints a label and something to copy. Where it wraps, a backslash keeps it one command.
func (p *Printer) command(label, command string) {
	p.verbatim(p.wrap(p.label(label)+p.paint(cyan, command), labelWidth+2, ` \`)...)
}

// mark gives the sign of an outcome its colour.
func (p *Printer) mark(sign string) string {
	return p.paint(map[string]style{"✓": green, "✗": red, "?": yellow, "!": yellow, "·": faint}[sign], sign)
}

// commitTitle returns the line that opens the account of a commit.
func (p *Printer) commitTitle(sha, subject string) string {
	if sha == "" {
		return p.paint(yellow, "not committed yet")
	}
	return p.paint(yellow, short(sha)) + "  " + p.paint(bold, clip(subject, 200))
}

// path returns a path on one line, with ~ for the home directory.
func (p *Printer) path(path string) string {
	rest, isInHome := strings.CutPrefix(path, p.home+string(filepath.Separator))
	if isInHome && p.home != "" {
		path = filepath.Join("~", rest)
	}
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(Inert(path))
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
}

// table prints aligned rows. On a narrow terminal the elastic column gives way first.
func (p *Printer) table(rows [][]string, elastic int) {
	if len(rows) == 0 {
		return
	}
	const (
		gap       = 2
		narrowest = 16
	)

	widths := make([]int, len(rows[0]))
	cellWidths := make([][]int, len(rows))
	total := -gap
	for column := range widths {
		for i, row := range rows {
			cellWidths[i] = append(cellWidths[i], ansi.StringWidth(row[column]))
			widths[column] = max(widths[column], cellWidths[i][column])
		}
		total += widths[column] + gap
	}

	if excess := total - p.Width; p.Width > 0 && excess > 0 {
		widths[elastic] = min(widths[elastic], max(narrowest, widths[elastic]-excess))
	}

	for i, row := range rows {
		var line strings.Builder
		for column, cell := range row {
			if room := widths[column] - cellWidths[i][column]; room >= 0 {
				line.WriteString(cell + strings.Repeat(" ", room+gap))
			} else {
				line.WriteString(pad(truncate(cell, widths[column]), widths[column]+gap))
			}
		}
		p.row(line.String())
	}
}

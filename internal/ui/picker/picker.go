// Package picker lets a person choose a root session in the terminal.
package picker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"provenance/internal/ui/report"
	"provenance/sessionstore"
)

// ErrCancelled means that the person chose nothing.
var ErrCancelled = errors.New("nothing chosen")

// Pick shows the roots a page at a time. Each change to the search is a new query, so that a match
// is found however old it is.
func Pick(ctx context.Context, store *sessionstore.Store) (sessionstore.Session, error) {
	p := &picker{list: func(query sessionstore.Query) (sessionstore.Page, error) { return store.List(ctx, query) }}
	p.load(nil)
	if p.err != nil {
		return sessionstore.Session{}, p.err
	}

	// Standard output stays free for the answer.
	if _, err := tea.NewProgram(p, tea.WithContext(ctx), tea.WithOutput(os.Stderr)).Run(); err != nil {
		return sessionstore.Session{}, err
	}
	if p.err != nil {
		return sessionstore.Session{}, p.err
	}
	return p.page.Data[p.selected], nil
}

// picker is the list's state, as a [tea.Model]. An err ends it.
type picker struct {
	list          func(sessionstore.Query) (sessionstore.Page, error)
	search        []rune
	page          sessionstore.Page
	selected      int
	width, height int
	err           error
}

// load shows the page at cursor, or the first one.
func (p *picker) load(cursor *string) {
	query := sessionstore.Query{Parent: sessionstore.Roots(), Search: string(p.search)}
	if cursor != nil {
		query.Cursor = *cursor
	}

	p.page, p.err = p.list(query)
	p.selected = 0
}

// move goes on to the next or the previous page when it leaves this one.
func (p *picker) move(rows int) {
	switch to := p.selected + rows; {
	case to >= len(p.page.Data) && p.page.Cursor.Next != nil:
		p.load(p.page.Cursor.Next)
	case to < 0 && p.page.Cursor.Previous != nil:
		p.load(p.page.Cursor.Previous)
		p.selected = max(0, len(p.page.Data)-1)
	default:
		p.selected = max(0, min(to, len(p.page.Data)-1))
	}
}

func (p *picker) setSearch(search []rune) {
	p.search = search
	p.load(nil)
}

func (p *picker) Init() tea.Cmd { return nil }

func (p *picker) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		p.width = message.Width
		p.height = message.Height
	case tea.PasteMsg:
		p.setSearch(append(p.search, []rune(report.Line(message.Content))...))
	case tea.KeyPressMsg:
		if message.String() == "enter" && len(p.page.Data) > 0 {
			return p, tea.Quit
		}
		p.press(message)
	}

	if p.err != nil {
		return p, tea.Quit
	}
	return p, nil
}

func (p *picker) press(key tea.KeyPressMsg) {
	switch key.String() {
	case "esc", "ctrl+c":
		p.err = ErrCancelled
	case "up", "ctrl+p":
		p.move(-1)
	case "down", "ctrl+n":
		p.move(1)
	case "pgup":
		p.move(-len(p.page.Data))
	case "pgdown":
		p.move(len(p.page.Data))
	case "backspace":
		p.setSearch(p.search[:max(0, len(p.search)-1)])
	case "ctrl+u":
		p.setSearch(nil)
	default:
		if key.Text != "" {
			p.setSearch(append(p.search, []rune(key.Text)...))
		}
	}
}

func (p *picker) View() tea.View {
	lines := []string{"Resume which session?  Search: " + string(p.search) + "▏", ""}
	lines = append(lines, p.visibleRows()...)
	if len(p.page.Data) == 0 {
		lines = append(lines, "  No session matches.")
	} else {
		lines = append(lines, "", "in "+report.Line(p.page.Data[p.selected].Location.Directory))
	}
	lines = append(lines, "↑↓ move · PgUp PgDn page · Enter resume · Esc quit")

	for i, line := range lines {
		lines[i] = ansi.Truncate(line, p.width, "…")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}

// visibleRows returns as much of the page as fits the window, scrolled so that the selected row is in it.
func (p *picker) visibleRows() []string {
	const linesAroundRows = 5

	room := max(1, p.height-linesAroundRows)
	first := max(0, p.selected-room+1)

	var rows []string
	for i, session := range p.page.Data[first:min(first+room, len(p.page.Data))] {
		age := report.Age(session, time.Now())
		row := fmt.Sprintf("%-12s %-11s  %s", age, report.Line(session.Agent), report.Line(session.Title))

		if first+i == p.selected {
			rows = append(rows, ansi.Style{}.Reverse(true).Styled("> "+row))
		} else {
			rows = append(rows, "  "+row)
		}
	}
	return rows
}

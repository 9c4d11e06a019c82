package report

import (
	"cmp"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"provenance/internal/base/lazy"
	"provenance/internal/ui/markup"
	"provenance/internal/ui/view"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// stepProse returns a prompt or a reply. It cuts a long one, unless the page's address names the step.
func (p page) stepProse(step view.Step, text string) template.HTML {
	const longest = 16_000

	switch {
	case p.matches(text):
		return "<p>" + p.stepCode(step, text) + "</p>"
	case step.IsTarget || len(text) <= longest:
		return markup.Prose(text)
	default:
		return markup.Prose(beginning(text, longest)) + markup.Prose(fmt.Sprintf("… %d bytes left out", len(text)-longest))
	}
}

// stepCode does the same for a command, its input or its output. Of a text that has the page's filter,
// it shows the parts around the matches.
func (p page) stepCode(step view.Step, text string) template.HTML {
	const mostLines = 80

	switch {
	case step.IsTarget:
	case p.matches(text):
		text = aroundMatches(text, p.sought)
	default:
		text = strings.Join(abridge(linesOf(text), mostLines), "\n")
	}
	return markup.Marked(text, p.sought)
}

// stepDiff returns the rows of an edit. If it has the page's filter, they are those around the matches.
func (p page) stepDiff(step view.Step, edit transcript.Edit) []diffRow {
	if !p.matches(edit.Old) && !p.matches(edit.New) {
		return editRows(edit, step.IsTarget)
	}

	lines := diffLines(edit)
	if !step.IsTarget {
		lines = linesOf(aroundMatches(strings.Join(lines, "\n"), p.sought))
	}
	hunk := signedLines(lines, len("+ "))
	rows := hunkRows(edit.Path, hunk)
	for i, line := range hunk {
		if p.matches(line.Text) {
			rows[i].Code = markup.Marked(line.Text, p.sought)
		}
	}
	return rows
}

func (p page) matches(text string) bool { return p.sought != nil && p.sought.MatchString(text) }

// aroundMatches keeps the lines near the first matches in a text, and of a long line, the part near its match.
func aroundMatches(text string, sought *regexp.Regexp) string {
	const mostLines, reach = 60, 300

	var kept []string
	for i, window := range resolver.Windows(linesOf(text), sought.MatchString) {
		if i > 0 {
			kept = append(kept, "…")
		}
		kept = append(kept, window...)
	}
	if len(kept) > mostLines {
		kept = append(kept[:mostLines], "…")
	}

	for i, line := range kept {
		match := append(sought.FindStringIndex(line), 0, 0)
		kept[i] = beginning(line, match[1]+reach)
		if match[0] > reach {
			kept[i] = line[:1] + "…" + strings.ToValidUTF8(kept[i][match[0]-reach:], "") // a diff's sign stays
		}
	}
	return strings.Join(kept, "\n")
}

// foldText says what the calls of a fold were: "Read ×3, Bash".
func foldText(turn view.Turn) string {
	var tools []string
	counts := map[string]int{}
	for _, step := range turn.Steps {
		tool := clip(cmp.Or(step.Tool, string(step.Kind)), 40)
		if counts[tool]++; counts[tool] == 1 {
			tools = append(tools, tool)
		}
	}

	for i, tool := range tools {
		if counts[tool] > 1 {
			tools[i] += fmt.Sprint(" ×", counts[tool])
		}
	}
	return some(tools, 5)
}

// tag finds the XML in which agents wrap their notices.
var tag = lazy.Regexp(`</?[a-z][a-z_-]*>`)

// gist is the line that stands for a folded step. Paths are never cut.
func gist(step view.Step, directory string) string {
	paths := view.EditedPaths(step.Event, directory)
	for _, path := range step.Reads {
		paths = append(paths, view.Relative(path, directory))
	}

	const width = 160
	text := beginning(step.Text, 8*width) // which spares going through all of a long one
	if step.Kind == transcript.Note {
		text = tag().ReplaceAllString(text, " ")
	}

	return cmp.Or(
		proseGist(text, width),
		commandGist(step.Command, width),
		some(slices.Compact(paths), 3),
		clip(inputGist(step.Input, directory), width),
	)
}

// inputGist returns the first two texts among a tool's arguments, which for most tools say what and where.
func inputGist(input, directory string) string {
	const most = 2

	var texts []string
	decoder := jsontext.NewDecoder(strings.NewReader(input))
	for len(texts) < most {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}

		// In an object, the odd tokens are the names.
		container, count := decoder.StackIndex(decoder.StackDepth())
		isName := container == '{' && count%2 == 1
		if token.Kind() == '"' && !isName {
			texts = append(texts, view.Relative(token.String(), directory))
		}
	}
	return cmp.Or(strings.Join(texts, " · "), input)
}

// pinText describes a pin of the timeline to a pointer and a screen reader.
func pinText(pin view.Pin, directory string) string {
	text := fmt.Sprintf("Step %d, %s: %s", pin.Step.Seq, pin.Step.Mark, gist(pin.Step, directory))
	if pin.Count > 1 {
		text += " (and " + plural(pin.Count-1, "more step") + ")"
	}
	return text
}

func sessionName(session sessionstore.Session) string {
	if session.ParentID == "" {
		return "root session"
	}
	return clip(cmp.Or(session.Name, session.ID), 40)
}

// requestList is the requests that a card quotes, and the number of the others.
type requestList struct {
	Main   []resolver.Request
	Others int
}

func quotedRequests(link resolver.Link) requestList {
	main, others := view.MainRequests(link)
	return requestList{main, others}
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"provenance/internal/ui/view"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// shownStep is what the template "step" shows. Its methods cut long texts, unless the page's address names the step.
type shownStep struct {
	view.Step
	Session sessionstore.Session
}

// Blocks returns a prompt or a reply.
func (s shownStep) Blocks() []view.Block {
	const longest = 16_000

	if s.IsTarget || len(s.Text) <= longest {
		return view.Blocks(s.Text)
	}
	note := view.Block{Kind: view.Paragraph, Text: fmt.Sprintf("… %d bytes left out", len(s.Text)-longest)}
	return append(view.Blocks(beginning(s.Text, longest)), note)
}

// Cut returns a command, its input or its output.
func (s shownStep) Cut(text string) string {
	const lines = 80

	if s.IsTarget {
		return text
	}
	return strings.Join(abridge(linesOf(text), lines), "\n")
}

type diffRow struct{ Class, Text string }

func diffRows(edit transcript.Edit, isWhole bool) (rows []diffRow) {
	const mostLines = 120

	lines := diffLines(edit)
	if !isWhole {
		lines = abridge(lines, mostLines)
	}

	classes := map[byte]string{'+': "add", '-': "del"}
	for _, line := range lines {
		rows = append(rows, diffRow{classes[line[0]], line})
	}
	return rows
}

// gist is the line that stands for a folded step. Paths are never cut.
func gist(step view.Step, directory string) string {
	paths := view.EditedPaths(step.Event, directory)
	for _, path := range step.Reads {
		paths = append(paths, view.Relative(path, directory))
	}

	const width = 160
	text := beginning(step.Text, 8*width) // which spares going through all of a long one
	if step.Kind == transcript.Reply {
		text = strings.ReplaceAll(text, "**", "")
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

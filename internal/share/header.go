package share

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"provenance/internal/prompt"
	"provenance/sessionstore"
)

// header is what the manifest must not show of a session.
type header struct {
	ID          string `json:"id"`
	Agent       string `json:"agent"`
	Name        string `json:"name"`
	Title       string `json:"title"`
	Directory   string `json:"directory"`
	WorkspaceID string `json:"workspaceID"`
	ProjectID   string `json:"projectID"`
	Subpath     string `json:"subpath"`
}

func (e *extension) writeHeader(ctx context.Context, session sessionstore.Session) error {
	session.Title = e.titleSoFar(ctx, session)
	clean := func(text string) string { return cut(e.redactor.Text(ctx, text), 512) }
	text, err := encodeLine(header{
		ID: session.ID, Agent: session.Agent, Name: clean(session.Name), Title: clean(session.Title),
		Directory: clean(session.Location.Directory), WorkspaceID: clean(session.Location.WorkspaceID),
		ProjectID: clean(session.ProjectID), Subpath: clean(session.Subpath),
	})
	if err := cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	return e.write(headerName(session.ID), text)
}

// titleSoFar returns a title that owes nothing to a prompt after until. Agents do not say which
// prompt a title came from, so it is taken to be a late one if only late ones have a word of it.
func (e *extension) titleSoFar(ctx context.Context, session sessionstore.Session) string {
	if session.Time.Updated <= e.until {
		return session.Title
	}

	var earlyTitle prompt.Title
	var early, late strings.Builder
	for event, err := range e.store.Events(ctx, session.ID) {
		switch {
		case err != nil:
			late.WriteString(session.Title) // it may be from the part that cannot be read
		case event.Asks() && event.Time <= e.until:
			earlyTitle.Offer(event.Text)
			early.WriteString(event.Text + "\n")
		case event.Asks():
			late.WriteString(event.Text + "\n")
		}
	}

	earlyText, lateText := strings.ToLower(early.String()), strings.ToLower(late.String())
	isLate := func(word string) bool {
		const shortest = 3 // less is found in any text
		return len(word) >= shortest && strings.Contains(lateText, word) && !strings.Contains(earlyText, word)
	}
	words := strings.FieldsFunc(strings.ToLower(session.Title), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	if lateText == "" || (earlyText != "" && !slices.ContainsFunc(words, isLate)) {
		return session.Title
	}

	// It is cut only once it is redacted: half a secret is not recognised.
	return prompt.Shorten(e.redactor.Text(ctx, earlyTitle.String()))
}

package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"

	"provenance/internal/parse/prompt"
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

func (e *Extension) writeHeader(ctx context.Context, session sessionstore.Session) error {
	session.Title = e.titleSoFar(ctx, session)
	clean := func(text string) string { return cut(e.Redactor.Text(ctx, text), 512) }
	text, err := EncodeLine(header{
		ID: session.ID, Agent: session.Agent, Name: clean(session.Name), Title: clean(session.Title),
		Directory: clean(session.Location.Directory), WorkspaceID: clean(session.Location.WorkspaceID),
		ProjectID: clean(session.ProjectID), Subpath: clean(session.Subpath),
	})
	if err := cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	return e.write(HeaderName(session.ID), text)
}

// titleSoFar returns a title that owes nothing to a prompt after until. Agents do not say which
// prompt a title came from, so it is taken to be a late one if only late ones have a word of it.
func (e *Extension) titleSoFar(ctx context.Context, session sessionstore.Session) string {
	if session.Time.Updated <= e.Until {
		return session.Title
	}

	unexplained := tellingWords(session.Title)
	hasEarlyPrompt := false
	var earlyTitle prompt.Title
	var late strings.Builder
	for event, err := range e.Store.Events(ctx, session.ID) {
		switch {
		case err != nil:
			late.WriteString(session.Title) // it may be from the part that cannot be read
		case event.Asks() && event.Time <= e.Until:
			hasEarlyPrompt = true
			earlyTitle.Offer(event.Text)
			unexplained = slices.DeleteFunc(unexplained, isIn(event.Text))
		case event.Asks():
			late.WriteString(event.Text + "\n")
		}

		// The first prompt often has every word, and then a long transcript need not be read again.
		if hasEarlyPrompt && len(unexplained) == 0 {
			return session.Title
		}
	}

	hasLateWord := slices.ContainsFunc(unexplained, isIn(late.String()))
	if late.Len() == 0 || (hasEarlyPrompt && !hasLateWord) {
		return session.Title
	}

	// It is cut only once it is redacted: half a secret is not recognised.
	return prompt.Shorten(e.Redactor.Text(ctx, earlyTitle.String()))
}

// tellingWords returns a title's words in small letters, without those so short that any text has them.
func tellingWords(title string) []string {
	const shortest = 3

	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < shortest })
}

// isIn returns a test of whether text has a word, which is given in small letters.
func isIn(text string) func(word string) bool {
	text = strings.ToLower(text)
	return func(word string) bool { return strings.Contains(text, word) }
}

// Describe joins what the manifest and a session's header say of it.
func Describe(read ReadFunc, stored *Progress, root string) (sessionstore.Session, error) {
	text, err := read(HeaderName(stored.ID), MaxHeaderBytes)
	if err != nil {
		return sessionstore.Session{}, err
	}

	var h header
	if err := json.Unmarshal(text, &h); err != nil {
		return sessionstore.Session{}, err
	}
	if h.ID != stored.ID || !isAgentName(h.Agent) {
		return sessionstore.Session{}, fmt.Errorf("it describes the session %.80q of the agent %.80q", h.ID, h.Agent)
	}

	return sessionstore.Session{
		ID:        stored.ID,
		ParentID:  stored.ParentID,
		RootID:    root,
		Time:      stored.Time,
		Agent:     h.Agent,
		Name:      h.Name,
		Title:     h.Title,
		ProjectID: h.ProjectID,
		Subpath:   h.Subpath,
		Location:  sessionstore.Location{Directory: h.Directory, WorkspaceID: h.WorkspaceID},
	}, nil
}

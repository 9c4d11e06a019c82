package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"provenance/internal/service"
	"provenance/internal/ui/view"
)

// Frame is what a served page has around its view.
type Frame struct {
	// Parameters are those of the request.
	Parameters url.Values
	// Theme is "light", "dark", or empty for the system's.
	Theme string
	// Repository is empty outside one, and Branch also on a detached HEAD.
	Repository, Branch string
	// IsAnonymous is true if they were not looked up.
	IsAnonymous bool
	// HasBegun is true once [Progress] has written the start of the page.
	HasBegun bool
}

// Page writes one of the server's pages. It takes a [ReviewPage] or a page of package view, which must be redacted already.
func Page(w io.Writer, shown any, frame Frame) error {
	p := page{IsServed: true, Frame: frame, View: shown}
	set := func(template, section, title string) {
		p.template = template
		p.Section = section
		p.Title = title
	}

	switch shown := shown.(type) {
	case view.SessionList:
		set("sessions", "Sessions", "Sessions")
	case view.SessionPage:
		set("session", "Sessions", titleOf(shown.Session))
		p.sought = anyOf(shown.Query.Text)
	case view.SearchPage:
		set("search", "Search", cmp.Or(shown.Text, "Search"))
		p.sought = anyOf(slices.DeleteFunc(strings.Fields(shown.Text), func(word string) bool { return len(word) <= len("the") })...)
	case view.History:
		set("history", "History", "History")
	case ReviewPage:
		set("review", "History", shown.Title())
		p.Handoff = shown.handoff()
	case view.Directory:
		set("directory", "Files", cmp.Or(shown.Path, "Files"))
	case view.FilePage:
		set("file", "Files", shown.Path)
	case view.Statistics:
		set("statistics", "Statistics", "Statistics")
	case view.Failure:
		set("failure-page", "", Line(shown.Message))
	default:
		return fmt.Errorf("there is no page for a %T", shown)
	}
	return p.write(w)
}

// anyOf finds some texts in any letter case. It is nil if they are all empty.
func anyOf(texts ...string) *regexp.Regexp {
	for i, text := range texts {
		texts[i] = regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD"))
	}
	if expression := strings.Join(texts, "|"); expression != "" {
		return regexp.MustCompile("(?i)" + expression)
	}
	return nil
}

// Progress writes a notice, which the next one or the page itself hides. The first also starts the page.
func Progress(w io.Writer, work service.Work, frame Frame) error {
	return page{IsServed: true, Frame: frame, View: work}.execute(w, "head", "progress")
}

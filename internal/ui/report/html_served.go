package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"

	"provenance/internal/ui/view"
	"provenance/resolver"
)

// Page writes one of the server's pages, whose request had these parameters. It takes one of the
// pages of package view, or a Document for a review. Either must be redacted already.
func Page(w io.Writer, shown any, parameters url.Values) error {
	p := page{IsServed: true, Parameters: parameters, View: shown}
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
	case view.SearchPage:
		set("search", "Search", cmp.Or(shown.Text, "Search"))
	case view.History:
		set("history", "History", "History")
	case view.Directory:
		set("directory", "Files", cmp.Or(shown.Path, "Files"))
	case view.FilePage:
		set("file", "Files", shown.Path)
	case view.Statistics:
		set("statistics", "Statistics", "Statistics")
	case view.Failure:
		set("failure-page", "", Line(shown.Message))
	case view.CommitPage:
		p.Section = "History"
		p.Warnings = OfCommits(resolver.Report{Commits: []resolver.Commit{shown.Commit}}).Warnings
		p.commit(shown)
	case Document:
		p.Section = "History"
		p.Warnings = shown.Warnings
		p.review(shown.Commits)
	default:
		return fmt.Errorf("there is no page for a %T", shown)
	}
	return p.write(w)
}

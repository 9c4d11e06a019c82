package report

import (
	"context"
	"io"
	"slices"

	"provenance/internal/privacy"
	"provenance/internal/triage"
	"provenance/resolver"
	"provenance/sessionstore"
)

// The limits of one page.
const (
	maxTrees    = 8
	maxSteps    = 2000
	maxCards    = 20
	maxFailures = 50
)

// reportPage is what the template "report" shows.
type reportPage struct {
	Document
	Headline     string
	Cards, Rest  []triage.Suspect
	Timelines    []timeline
	MoreTrees    int
	MoreFailures int
}

// HTML writes the document, redacted, as one page that needs nothing else. It reads the transcripts.
func (d Document) HTML(ctx context.Context, w io.Writer, gate *privacy.Gate) error {
	trees, flags := d.trees(), d.flags()
	d = privacy.Redacted(ctx, gate, d)
	page := reportPage{Document: d, MoreTrees: max(len(trees)-maxTrees, 0), MoreFailures: max(len(d.Failures)-maxFailures, 0)}
	page.Flaky = d.Flaky[:min(len(d.Flaky), maxFailures)]
	page.Failures = d.Failures[:len(d.Failures)-page.MoreFailures]
	page.Headline, page.Verdict = d.headline()
	for i, e := range d.Entries {
		if d.isDetailed(i) && len(page.Cards) < maxCards && d.Session.ID == "" {
			page.Cards = append(page.Cards, e)
		} else {
			page.Rest = append(page.Rest, e)
		}
	}
	trees = trees[:len(trees)-page.MoreTrees]
	shown := map[stepKey]bool{}
	for _, tree := range trees {
		t, err := d.newTimeline(ctx, tree, flags, maxSteps/len(trees), gate)
		if err != nil {
			return err
		}
		for i, lane := range t.Lanes {
			t.Lanes[i].Open = len(t.Lanes) == 1 || lane.Session.ID == d.focus()
			for _, step := range lane.Steps {
				shown[stepKey{lane.Session.ID, step.Seq}] = true
			}
		}
		page.Timelines = append(page.Timelines, t)
	}
	return render(w, "report", page, shown)
}

// focus is the session whose transcript starts unfolded.
func (d Document) focus() string {
	if d.Session.ID != "" || len(d.Entries) == 0 {
		return d.Session.ID
	}
	first := d.Entries[0]
	if first.SessionID != "" || len(first.Links) == 0 {
		return first.SessionID
	}
	return first.Links[0].Stretch.SessionID
}

// trees returns the trees that the document may show, the most important first.
func (d Document) trees() []resolver.Tree {
	trees := []resolver.Tree{d.Tree}
	for i, e := range d.Entries {
		for _, link := range e.Links {
			known := slices.ContainsFunc(trees, func(tree resolver.Tree) bool { return tree.Root.ID == link.Root.ID })
			if !known && d.Session.ID == "" && (d.isDetailed(i) || d.Evidence == triage.None) {
				trees = append(trees, link.Tree)
			}
		}
	}
	return slices.DeleteFunc(trees, func(tree resolver.Tree) bool { return tree.Store == nil })
}

func (d Document) flags() map[stepKey]flag {
	flags := map[stepKey]flag{}
	for i, e := range slices.Backward(d.Entries) {
		for _, link := range e.Links {
			for _, check := range link.Checks {
				if check.Failed {
					flags[stepKey{check.SessionID, check.Seq}] = flag{mark: markFailed}
				}
			}
			if call := link.MadeBy; call != nil {
				flags[stepKey{call.SessionID, call.Seq}] = flag{markCommit, short(e.SHA)}
			}
		}
		if e.SessionID != "" && i == 0 && d.isDetailed(i) {
			flags[stepKey{e.SessionID, e.Seq}] = flag{markSuspect, "suspect"}
		}
	}
	return flags
}

// RootsHTML writes the page that lists root sessions. listings has an entry for each session.
func RootsHTML(ctx context.Context, w io.Writer, gate *privacy.Gate, search string, page sessionstore.Page, listings []sessionstore.Listing) error {
	return render(w, "roots", map[string]any{
		"Headline": "Sessions", "Served": true, "Search": Line(search), "Sessions": privacy.Redacted(ctx, gate, page.Data), "Cursor": page.Cursor, "Listings": listings,
	}, nil)
}

// ErrorHTML writes the page for a request that failed.
func ErrorHTML(w io.Writer, message, cure string) error {
	return render(w, "error", map[string]any{"Headline": Line(message), "Served": true, "Hint": Line(cure)}, nil)
}

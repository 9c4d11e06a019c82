package report

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"provenance/internal/redact"
	"provenance/internal/triage"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

//go:embed html
var templates embed.FS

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
	Cards, Rest  []entry
	Timelines    []timeline
	MoreTrees    int
	MoreFailures int
}

// HTML writes the document, redacted, as one page that needs nothing else. It reads the transcripts.
func (d Document) HTML(ctx context.Context, w io.Writer, redactor *redact.Redactor) error {
	trees, flags := d.trees(), d.flags()
	d = Redacted(d, redactor)
	page := reportPage{Document: d, Headline: d.headline(), MoreTrees: max(len(trees)-maxTrees, 0), MoreFailures: max(len(d.Failures)-maxFailures, 0)}
	page.Failures = d.Failures[:len(d.Failures)-page.MoreFailures]
	if d.Session.ID != "" {
		page.Headline = cmp.Or(d.Session.Title, "(untitled)")
	}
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
		t, err := newTimeline(ctx, tree, flags, maxSteps/len(trees), redactor)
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
	if first.Suspect.SessionID != "" || len(first.Links) == 0 {
		return first.Suspect.SessionID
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
				flags[stepKey{call.SessionID, call.Seq}] = flag{markCommit, short(e.Suspect.SHA)}
			}
		}
		if suspect := e.Suspect; suspect.SessionID != "" && i == 0 && d.isDetailed(i) {
			flags[stepKey{suspect.SessionID, suspect.Seq}] = flag{markSuspect, "suspect"}
		}
	}
	return flags
}

// RootsHTML writes the page that lists root sessions. listings has an entry for each session.
func RootsHTML(w io.Writer, redactor *redact.Redactor, search string, page sessionstore.Page, listings []sessionstore.Listing) error {
	return render(w, "roots", map[string]any{
		"Headline": "Sessions", "Served": true, "Search": Line(search), "Sessions": Redacted(page.Data, redactor), "Cursor": page.Cursor, "Listings": listings,
	}, nil)
}

// ErrorHTML writes the page for a request that failed.
func ErrorHTML(w io.Writer, message, cure string) error {
	return render(w, "error", map[string]any{"Headline": Line(message), "Served": true, "Hint": Line(cure)}, nil)
}

// render parses the templates each time, which costs little and keeps it out of the program's start.
// All text in data must be inert. shown has the steps that can be linked to.
func render(w io.Writer, name string, data any, shown map[stepKey]bool) error {
	parsed, err := template.New("").Funcs(template.FuncMap{
		"anchor": func(session string, seq int64) string {
			if !shown[stepKey{session, seq}] {
				return ""
			}
			return fmt.Sprintf("%s-%d", session, seq)
		},
		"age":      func(session sessionstore.Session) string { return Age(session, time.Now()) },
		"date":     func(ms int64) string { return time.UnixMilli(ms).Format("2 Jan 2006, 15:04 MST") },
		"clock":    func(ms int64) string { return time.UnixMilli(ms).Format(time.TimeOnly) },
		"mark":     func(check resolver.Check) string { mark, _ := checkOutcome(check); return mark },
		"verb":     func(check resolver.Check) string { _, verb := checkOutcome(check); return verb },
		"diff":     diffRows,
		"gist":     gist,
		"name":     sessionName,
		"clip":     clip,
		"short":    short,
		"some":     some,
		"plural":   plural,
		"percent":  percent,
		"facts":    linkFacts,
		"step":     stepText,
		"editor":   editorText,
		"withheld": IsWithheld,
	}).ParseFS(templates, "html/*")
	if err != nil {
		return err
	}
	var page strings.Builder
	if err := parsed.ExecuteTemplate(&page, name, data); err != nil {
		return err
	}
	// Cutting can bring a runner's command to the start of a line, and a page may be printed to a log.
	_, err = io.WriteString(w, Inert(page.String()))
	return err
}

type diffRow struct{ Class, Text string }

func diffRows(edit transcript.Edit) (rows []diffRow) {
	for _, line := range abridge(diffLines(edit), 120) {
		rows = append(rows, diffRow{map[byte]string{'+': "add", '-': "del"}[line[0]], line})
	}
	return rows
}

// gist is the line that stands for a folded step.
func gist(s step, directory string) string {
	paths := slices.Clone(s.Reads)
	for _, edit := range s.Edits {
		paths = append(paths, edit.Path)
	}
	for i, path := range paths {
		paths[i] = strings.TrimPrefix(path, directory+"/")
	}
	return clip(cmp.Or(s.Text, s.Command, some(slices.Compact(paths), 3), s.Input), 160)
}

func sessionName(session sessionstore.Session) string {
	if session.ParentID == "" {
		return "root session"
	}
	return clip(cmp.Or(session.Name, session.ID), 40)
}

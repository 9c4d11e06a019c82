package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"provenance/internal/privacy"
	"provenance/internal/view"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

//go:embed html
var templates embed.FS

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
		"lead":     leadOf,
		"requests": func(link resolver.Link) []resolver.Request { requests, _ := view.MainRequests(link); return requests },
		"diff":     diffRows,
		"relative": relative,
		"base":     filepath.Base,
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
		"withheld": privacy.IsWithheld,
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
		paths[i] = relative(path, directory)
	}
	return clip(cmp.Or(s.Text, s.Command, some(slices.Compact(paths), 3), s.Input), 160)
}

func relative(path, directory string) string { return strings.TrimPrefix(path, directory+"/") }

func sessionName(session sessionstore.Session) string {
	if session.ParentID == "" {
		return "root session"
	}
	return clip(cmp.Or(session.Name, session.ID), 40)
}

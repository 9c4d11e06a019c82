package report

import (
	"cmp"
	"embed"
	"html/template"
	"io"
	"maps"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"provenance/internal/history/stats"
	"provenance/internal/privacy"
	"provenance/internal/ui/markup"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

//go:embed html
var templates embed.FS

// page is what every template starts from. All of it is redacted, but for the Parameters, which the reader typed.
type page struct {
	template string
	Title    string
	// View is the value that the template is for.
	View     any
	Warnings []string
	// Handoff is the command that hands the page's finding to an agent, if it has one.
	Handoff string

	// A served page has a Section of the menu and a Frame. sought finds what it marks in the texts that it quotes.
	IsServed bool
	Section  string
	Frame
	sought *regexp.Regexp

	// A report that stands alone holds what it links to: transcripts, and Cards for the commits of a review.
	view.Transcripts
	Cards []view.ReviewedCommit
}

func (p page) write(w io.Writer) error { return p.execute(w, "head", "top", p.template, "bottom") }

// execute parses the templates each time, which costs little and keeps it out of the program's start.
func (p page) execute(w io.Writer, names ...string) error {
	functions := wordFunctions()
	maps.Copy(functions, template.FuncMap{
		"served":    func() bool { return p.IsServed },
		"parameter": p.Parameters.Get,
		"to":        p.to,
		"toChanged": p.toChanged,
		"toTheme":   p.toTheme,
		"toStep":    p.toStep,
		"toSession": p.toSession,
		"toCommit":  p.toCommit,
		"toFile":    p.toFile,
		"stepProse": p.stepProse,
		"stepCode":  p.stepCode,
		"stepDiff":  p.stepDiff,
		"matches":   p.matches,
		"marked":    func(text string) template.HTML { return markup.Marked(text, p.sought) },
	})
	parsed, err := template.New("").Funcs(functions).ParseFS(templates, "html/*")
	if err != nil {
		return err
	}

	var html strings.Builder
	for _, name := range names {
		if err := parsed.ExecuteTemplate(&html, name, p); err != nil {
			return err
		}
	}

	// Cutting can bring a runner's command to the start of a line, and a page may be printed to a log.
	_, err = io.WriteString(w, Inert(html.String()))
	return err
}

// wordFunctions are the templates' functions that are the same on every page.
func wordFunctions() template.FuncMap {
	at := func(layout string) func(int64) string {
		return func(milliseconds int64) string { return time.UnixMilli(milliseconds).Format(layout) }
	}

	return template.FuncMap{
		"date":    at("2 Jan 2006, 15:04 MST"),
		"day":     at("2 Jan 2006"),
		"weekday": at("Monday, 2 January 2006"),
		"minute":  at("15:04"),

		"clip":    clip,
		"ending":  ending,
		"inert":   Inert,
		"request": requestGist,
		"prose":   proseGist,
		"command": commandGist,
		"short":   short,
		"shortID": shortID,
		"some":    some,
		"plural": func(count int, noun string) string {
			return grouped(count) + strings.TrimPrefix(plural(count, noun), strconv.Itoa(count))
		},
		"inline":   markup.Inline,
		"percent":  percent,
		"share":    func(part, whole int) string { return percent(float64(part) / float64(max(whole, 1))) },
		"grouped":  grouped,
		"tokens":   func(totals stats.Totals) string { return roughly(stats.Tokens(totals.Usage)) },
		"cost":     costText,
		"contains": strings.Contains,
		"next":     func(i int) int { return i + 1 },
		"base":     path.Base,
		"parents":  parentsOf,
		"relative": view.Relative,

		"title":        titleOf,
		"name":         sessionName,
		"rootID":       view.RootID,
		"facts":        linkFacts,
		"sessionFacts": sessionFacts,
		"requests":     quotedRequests,
		"subagents":    view.Subagents,
		"withheld":     privacy.IsWithheld,
		"withheldNote": func() string { return withheldNote },
		"mark":         func(check resolver.Check) string { mark, _ := checkOutcome(check); return mark },
		"verb":         func(check resolver.Check) string { _, verb := checkOutcome(check); return verb },
		"checkLabel":   checkLabel,
		"checkList":    checkListOf,
		"jointNotes":   jointNotes,
		"staleness":    staleness,
		"tone":         toneOf,
		"commitMark":   commitMark,
		"risk":         wordsOf,
		"testNames":    testNames,
		"testRisks":    view.TestRisks,
		"lead":         leadOf,
		"step":         stepText,
		"editor":       editorText,

		"anchor":       anchor,
		"fileAnchor":   fileAnchor,
		"gist":         gist,
		"pinText":      pinText,
		"conversation": view.Conversation,
		"foldText":     foldText,

		"editRows":      editRows,
		"hunkRows":      hunkRows,
		"hunkSteps":     view.StepsOf,
		"hunkOrigins":   originsOf,
		"colouredLines": colouredLines,
		"sectionTitle":  sectionTitle,
		"fileTitle":     fileTitle,
		"quoteSource":   quoteSource,

		"shellEdits": view.ShellEdits,
		"editVerb":   editVerb,
	}
}

// toneOf returns the class that colours the sign of an outcome.
func toneOf(sign string) string {
	return cmp.Or(map[string]string{"✓": "good", "✗": "bad", "·": "muted"}[sign], "warning")
}

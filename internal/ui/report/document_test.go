package report_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"provenance/agent"
	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
	"provenance/internal/privacy"
	"provenance/internal/privacy/redact"
	"provenance/internal/testenv"
	"provenance/internal/ui/report"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

const plantedID = "01a2ae1d-0000-7000-8000-000000000001"

func TestMain(m *testing.M) { testenv.Main(m) }

// planted resolves the commit of a session that has text everywhere.
func planted(t *testing.T, text string, steps int) resolver.Report {
	home := testenv.Isolate(t)
	testenv.Git(t, home, "init", "shop")
	testenv.Plant(t, home, filepath.Join(home, "shop"), plantedID, text, steps)

	store, err := sessionstore.Open(sessionstore.Options{Sources: agent.Sources(agent.All())})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })

	answer, err := (&resolver.Resolver{Dir: filepath.Join(home, "shop"), Store: store}).Resolve(t.Context(), "HEAD")
	if err != nil || answer.Commits[0].Sessions[0].MadeBy == nil {
		t.Fatalf("%+v, %v", answer, err)
	}
	return answer
}

// triageOf has text in every field that a log, a commit or a transcript fills.
func triageOf(text string) triage.Report {
	place := cilog.Place{File: text, Line: 1}
	origin := triage.Origin{
		SessionID: plantedID, Seq: 1, Session: sessionstore.Session{Name: text, RootID: "other"}, Prompt: text,
		Edit:  transcript.Edit{Path: text, Old: "old\n" + text, New: text},
		Check: triage.Check{Summary: text, Command: text},
	}

	suspect := triage.Suspect{
		SHA: "3f9c2ab", Subject: text, Author: text, Score: 0.5, Reasons: []string{text}, Place: place, Origin: origin,
	}

	return triage.Report{
		Range: text, Evidence: triage.Weak, Verdict: text, Warnings: []string{text},
		Failures: []triage.Failure{{Failure: cilog.Failure{Test: text, Place: place, Message: text}}},
		Flaky:    []cilog.Failure{{Test: text, Place: place, Message: text}},
		Suspects: slices.Repeat([]triage.Suspect{suspect}, 4),
	}
}

func bothForms(t *testing.T, document report.Document) (markdown, page string) {
	redactor, err := redact.New(nil)
	if err != nil {
		t.Fatal(err)
	}

	store, err := sessionstore.Open(sessionstore.Options{Sources: agent.Sources(agent.All())})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if err := store.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	trees := &resolver.Resolver{Store: store}

	var first, second strings.Builder
	if err := document.Markdown(t.Context(), &first, privacy.NewGate(privacy.NewLearner(redactor), trees)); err != nil {
		t.Fatal(err)
	}
	if err := document.HTML(t.Context(), &second, privacy.NewGate(privacy.NewLearner(redactor), trees)); err != nil {
		t.Fatal(err)
	}
	return first.String(), second.String()
}

func parse(t *testing.T, page string) *html.Node {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// checkInert renders the Markdown as a forge would, and looks for any effect of the text in either form.
func checkInert(t *testing.T, document report.Document) {
	markdown, page := bothForms(t, document)
	for line := range strings.Lines(markdown + page) {
		isCommand := strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[")
		if isCommand || strings.ContainsAny(line, "\x1b\x07\r\u202e") {
			t.Errorf("a terminal or a runner would obey %q", line)
		}
	}

	var rendered strings.Builder
	forge := goldmark.New(
		goldmark.WithExtensions(extension.GFM),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()),
	)
	if err := forge.Convert([]byte(markdown), &rendered); err != nil {
		t.Fatal(err)
	}

	ourElements := strings.Fields("html head body h2 h3 p ul li strong em pre code")
	for node := range parse(t, rendered.String()).Descendants() {
		isForeignElement := node.Type == html.ElementNode && !slices.Contains(ourElements, node.Data)
		isProse := node.Type == html.TextNode && node.Parent.Data != "code"
		if isForeignElement || (isProse && strings.ContainsAny(node.Data, "@#/<`")) {
			t.Fatalf("%q is live in:\n%s", node.Data, markdown)
		}
	}

	for node := range parse(t, page).Descendants() {
		if node.Type == html.ElementNode && (node.Data == "script" || node.Data == "img") {
			t.Fatalf("the page has a %s", node.Data)
		}
		for _, attribute := range node.Attr {
			isLink := attribute.Key == "href" && attribute.Val != "data:,"
			if isLink && !strings.Contains(page, `id="`+strings.TrimPrefix(attribute.Val, "#")+`"`) {
				t.Errorf("the link %q leads nowhere on the page", attribute.Val)
			}
		}
	}
}

func TestMarkupStaysText(t *testing.T) {
	document := report.OfCommits(planted(t, testenv.Markup, 0))
	checkInert(t, document)

	markdown, page := bothForms(t, document)
	if !strings.Contains(markdown, "ping @octocat") || !strings.Contains(page, "&lt;script&gt;") {
		t.Errorf("the text is lost:\n%s\n%s", markdown, page)
	}
}

func TestMixedMarkupStaysText(t *testing.T) {
	if testing.Short() {
		t.Skip("it renders 100 reports")
	}

	pieces := strings.Split("`|``|```|~~~|\\|\n|\n\n|\r| |    |\t|\u00a0|\u2028|\x1b[|\x00|"+
		"@a|#1|<b>|&lt;|*|_|- |1.|. |,|> |::|##|[|](a)|a|www.a.invalid|(|\"", "|")

	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var text strings.Builder
		for range 1 + random.IntN(10) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}

		checkInert(t, report.OfTriage(triageOf(text.String())))
		if t.Failed() {
			t.Fatalf("with %q", text.String())
		}
	}
}

func FuzzMarkupStaysText(f *testing.F) {
	for _, seed := range []string{
		testenv.Markup, "`", "1. a", "a`` @b `c", "\\` @a", "~~~\n@a",
		"GH-1 :tada: *a* _b_", "a\n===", "\r::error::a", "",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkInert(t, report.OfTriage(triageOf(text))) })
}

func TestSecretsAreRedactedBeforeTextIsCut(t *testing.T) {
	if testing.Short() {
		t.Skip("it redacts ten long reports")
	}

	secrets := testenv.Secrets(1)
	var lines []string
	for _, secret := range secrets {
		lines = append(lines, secret.Text)
	}
	all := strings.Join(lines, "\n")
	documents := []report.Document{report.OfCommits(planted(t, all, 0)), report.OfTriage(triageOf(all))}

	token := secrets[2].Value
	for _, cut := range []int{60, 100, 160, 200, 300, 600} {
		documents = append(documents, report.OfTriage(triageOf(strings.Repeat("x", cut-20)+" "+token)))
	}

	excluded := triageOf("a")
	excluded.Suspects[0].Edit = transcript.Edit{Path: ".env", New: testenv.Excluded}
	excluded.Suspects[1].File = ".env"
	excluded.Suspects[1].Edit = transcript.Edit{}
	excluded.Suspects[1].Command = "echo " + testenv.Excluded + " >.env"
	documents = append(documents, report.OfTriage(excluded), report.OfTriage(triageOf(token[:9]+"\x01"+token[9:])))

	secrets = append(secrets,
		testenv.Secret{Kind: "half a token", Value: token[:14]},
		testenv.Secret{Kind: ".env", Value: testenv.Excluded},
	)
	for i, document := range documents {
		markdown, page := bothForms(t, document)
		for _, secret := range secrets {
			if strings.Contains(markdown+page, secret.Value) {
				t.Errorf("document %d has the secret %q", i, secret.Kind)
			}
		}
		if !strings.Contains(markdown, "[REDACTED:") || !strings.Contains(page, "[REDACTED:") {
			t.Errorf("document %d shows no redaction", i)
		}
	}
}

func TestMarkdownCutsTheLeastUsefulFirst(t *testing.T) {
	large := triageOf(strings.Repeat("many words\n", 500))
	large.Verdict = "the verdict"
	large.Suspects[0].Prompt = "the prompt"
	for i := range 2000 {
		large.Suspects = append(large.Suspects, triage.Suspect{SHA: "0000000", Subject: fmt.Sprintf("commit %d.", i)})
		failure := cilog.Failure{Test: fmt.Sprintf("Test%d.", i)}
		large.Failures = append(large.Failures, triage.Failure{Failure: failure})
	}

	markdown, _ := bothForms(t, report.OfTriage(large))
	if len(markdown) > 32_000 || strings.Contains(markdown, "commit 1999.") || strings.Contains(markdown, "Test1999.") {
		t.Errorf("%d bytes", len(markdown))
	}
	for _, want := range []string{"the verdict", "the prompt", "```diff", "Test0.", "commit 0.", "left out for size"} {
		if !strings.Contains(markdown, want) {
			t.Errorf("%q was cut", want)
		}
	}
}

func TestPageOfALongSessionKeepsWhatLedToTheCommit(t *testing.T) {
	if testing.Short() {
		t.Skip("it renders 2,000 steps")
	}

	_, page := bothForms(t, report.OfCommits(planted(t, "a", 2100)))
	for text, want := range map[string]bool{
		"Take notes.":               true,
		"echo 2099<":                true,
		`class="mark commit" style`: true,
		"106 steps left out":        true,
		"echo 0<":                   false,
	} {
		if strings.Contains(page, text) != want {
			t.Errorf("has %q: %v", text, !want)
		}
	}
}

func TestPublicReportHasOnlyPublicText(t *testing.T) {
	const text = "kumquat"
	answer := planted(t, "Notes\n"+text, 0)
	for _, tree := range []struct{ snapshot, private, shown bool }{
		{snapshot: true, shown: true},
		{snapshot: true, private: true},
		{},
	} {
		link := &answer.Commits[0].Sessions[0]
		link.Snapshot = tree.snapshot
		link.Private = tree.private
		public := privacy.For(privacy.Public, answer)
		markdown, page := bothForms(t, report.OfCommits(public))

		suspect := triage.Suspect{Origin: triageOf(text).Suspects[0].Origin, Links: answer.Commits[0].Sessions}
		ranking := triage.Report{Suspects: []triage.Suspect{suspect}}
		var data strings.Builder
		if err := report.JSON(&data, []any{public, privacy.For(privacy.Public, ranking)}, false); err != nil {
			t.Fatal(err)
		}

		for _, form := range []string{markdown, page, data.String()} {
			if strings.Contains(form, text) != tree.shown || !strings.Contains(form, plantedID) {
				t.Errorf("%+v:\n%s", tree, form)
			}
		}
	}
}

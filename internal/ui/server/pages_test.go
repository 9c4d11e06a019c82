package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"provenance/internal/testenv"
)

// expectPage fails unless a page has each of some texts. One that starts with "!" must be absent.
func (b Backend) expectPage(t *testing.T, target string, texts ...string) {
	t.Helper()
	page := b.page(t, target)
	for _, text := range texts {
		text, isUnwanted := strings.CutPrefix(text, "!")
		if strings.Contains(page, text) == isUnwanted {
			_, body, _ := strings.Cut(page, "<main>")
			t.Errorf("%s: has %q is %v in %.3000s", target, text, isUnwanted, body)
		}
	}
}

func TestEveryLinkLeadsToAPageWithoutSecretsOrMarkup(t *testing.T) {
	if testing.Short() {
		t.Skip("it visits every page")
	}

	token := testenv.Secrets(1)[2].Value
	backend := plant(t, "Notes "+token+" "+testenv.Markup, 0)

	pages := map[string]string{}
	visitedPaths := map[string]bool{}
	var visit func(address *url.URL)
	visit = func(address *url.URL) {
		target := address.RequestURI()
		page, isKnown := pages[target]
		if !isKnown {
			page = backend.page(t, target)
			pages[target] = page
		}
		if address.Fragment != "" && !strings.Contains(page, `id="`+address.Fragment+`"`) {
			t.Errorf("%s has no place %q", target, address.Fragment)
		}
		if isKnown {
			return
		}

		visitedPaths[address.Path] = true
		if strings.Contains(page, token) || strings.Contains(page, testenv.Excluded) {
			t.Errorf("%s has a secret", target)
		}
		for _, link := range linksOf(t, page) {
			if !strings.Contains(link, "theme=") {
				visit(must(address.Parse(link))(t))
			}
		}
	}
	visit(&url.URL{Path: "/"})

	for _, path := range []string{
		"/history", "/commit", "/files", "/blame", "/search", "/stats", "/session/" + plantedID,
	} {
		if !visitedPaths[path] {
			t.Errorf("no link leads to %s", path)
		}
	}
}

// linksOf also fails if the page has an element that only a transcript could have put there.
func linksOf(t *testing.T, page string) (links []string) {
	for node := range must(html.Parse(strings.NewReader(page)))(t).Descendants() {
		if node.Type == html.ElementNode && (node.Data == "script" || node.Data == "img") {
			t.Fatalf("a page has a %s", node.Data)
		}
		for _, attribute := range node.Attr {
			if node.Data == "a" && attribute.Key == "href" {
				links = append(links, attribute.Val)
			}
		}
	}
	return links
}

func TestSearchPage(t *testing.T) {
	token := testenv.Secrets(1)[2].Value
	backend := plant(t, "Notes "+token, 0)

	backend.expectPage(t, "/search?q=take+notes", "<mark>Take notes</mark>", `href="/session/`+plantedID+"?step=")
	backend.expectPage(t, "/search?q=note+taking&until=2100-01-01", `href="/session/`+plantedID+"?step=")
	backend.expectPage(t, "/?search=NOTES", `href="/session/`+plantedID)
	backend.expectPage(t, "/search?q="+token, "No sessions found", "!"+plantedID)
	backend.expectPage(t, "/session/"+plantedID+"?text="+token, "No step fits")
}

func TestALongSessionIsPagedAndFiltered(t *testing.T) {
	if testing.Short() {
		t.Skip("it renders 1,000 steps")
	}

	backend := plant(t, "First.\n\n```go\nx := 1\n```\nUse `x`.", 1000)
	session := "/session/" + plantedID

	var all strings.Builder
	for page := 1; page <= 6; page++ {
		all.WriteString(backend.page(t, fmt.Sprint(session, "?page=", page)))
	}
	for i := range 1000 {
		if count := strings.Count(all.String(), fmt.Sprintf(`"command">echo %d<`, i)); count != 1 {
			t.Fatalf("command %d is there %d times", i, count)
		}
	}

	backend.expectPage(t, session+"?step=701",
		`id="`+plantedID+`-701"`, `<details class="step" open>`, "201 to 400 of 1,006")
	backend.expectPage(t, session+"?step=9000", "There is no step 9000")
	backend.expectPage(t, session+"?only=prompts", `<pre><code>x := <span class="n">1</span></code></pre>`, "Use <code>x</code>.", "!echo 0<")
	backend.expectPage(t, session+"?only=failures", "--- FAIL: TestNotes", "!remember the milk")
	backend.expectPage(t, session+"?file=notes.txt", "remember the milk", "!--- FAIL")
	backend.expectPage(t, session+"?text=ECHO+999", "<mark>echo 999</mark>", "!echo 998<")
}

func TestAFoldedStepNamesItsArguments(t *testing.T) {
	backend := newShopForPages(t)
	dir := backend.Dir
	call := testenv.Call{Tool: "lookup", Arguments: arguments{"a": 1, "b": "Total", "c": []string{dir + "/cart", "x"}}}
	testenv.Plant(t, filepath.Dir(dir), dir, plantedID, "a", 0, call)

	backend.expectPage(t, "/session/"+plantedID, ">Total · cart<")
}

func TestASessionListsAllItsCommits(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes 55 commits")
	}

	const commits = 55
	backend := plant(t, "a", 0)
	for i := range commits {
		message := fmt.Sprintf("Work %d.\n\nOmp-Session: %s", i, plantedID)
		testenv.Git(t, backend.Dir, "commit", "--allow-empty", "-m", message)
	}

	backend.expectPage(t, "/session/"+plantedID, "Work 0.", "Work 54.", "Note a")
	backend.expectPage(t, "/commit/HEAD~7", "Work 47.", `href="/session/`+plantedID+`"`)
	backend.expectPage(t, "/commit?revision=HEAD~2..HEAD", "2 of 2 commits traced to 1 session")
	backend.expectPage(t, "/history", "Work 5.", "!Work 4.", "1 to 50 of 59")
	backend.expectPage(t, "/history?page=2", "Work 4.", "!Work 5.")
}

func TestASessionsCommitsFollowTheRepository(t *testing.T) {
	backend := plant(t, "a", 0)
	dir := backend.Dir
	handler := backend.Handler(password)
	lists := func(subject string) bool {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, newRequest("/session/"+plantedID+"?only=prompts"))
		return strings.Contains(response.Body.String(), ">"+subject+"</a>")
	}

	for visit := range 2 {
		if !lists("Note a") {
			t.Errorf("visit %d lacks the commit", visit)
		}
	}

	testenv.Git(t, dir, "commit", "--allow-empty", "-m", "Later\n\nOmp-Session: "+plantedID)
	if !lists("Later") {
		t.Error("a new commit is not listed")
	}

	testenv.Git(t, dir, "reset", "--hard", "HEAD~")
	if lists("Later") {
		t.Error("a dropped commit is still listed")
	}
}

func TestACommitsPageListsEveryDeletedTest(t *testing.T) {
	backend := newShopForPages(t)
	dir := backend.Dir
	const tests = "package shop\n" +
		"func TestSum(t *testing.T) {}\nfunc TestRate(t *testing.T) {}\nfunc TestRound(t *testing.T) {}\n"

	testenv.WriteFile(t, filepath.Join(dir, "shop_test.go"), tests)
	testenv.Git(t, dir, "add", ".")
	testenv.Git(t, dir, "commit", "-m", "Add tests")
	testenv.Git(t, dir, "rm", "shop_test.go")
	testenv.Git(t, dir, "commit", "-m", "Make CI green")

	backend.expectPage(t, "/commit/HEAD", "deletes 3 tests", "TestSum<", "TestRate<", "TestRound<")
}

func TestABlamedFileIsRedacted(t *testing.T) {
	backend := plant(t, "a", 0)
	dir := backend.Dir

	keyLines := []string{generated(1) + generated(2), generated(3) + generated(4), generated(5) + generated(6)}
	const edge = " RSA PRIVATE KEY-----\n"
	key := "-----BEGIN" + edge + strings.Join(keyLines, "\n") + "\n-----END" + edge
	testenv.WriteFile(t, filepath.Join(dir, "deploy/run.sh"), "echo before\n"+key+"echo after\n")
	testenv.WriteFile(t, filepath.Join(dir, ".env"), "DOOR=ajar\n")
	testenv.Git(t, dir, "add", "--force", ".")
	testenv.Git(t, dir, "commit", "-m", "Deploy")

	backend.expectPage(t, "/blame?file=deploy/run.sh", `data-line="1">echo before`, `data-line="7">echo after`,
		"!"+keyLines[0], "!"+keyLines[1], "!"+keyLines[2])
	backend.expectPage(t, "/blame?file=.env", "[REDACTED:excluded-file]", "!ajar")

	// A commit's page links to its files, also to those that are gone.
	testenv.Git(t, dir, "rm", "notes.txt")
	backend.expectPage(t, "/blame?file=notes.txt&revision=HEAD",
		"remember the milk", `href="/session/`+plantedID+"?step=")
}

func TestAWrongAddressSaysWhatToDo(t *testing.T) {
	backend := newShopForPages(t)
	for _, test := range []struct {
		target string
		status int
		want   string
	}{
		{"/sessions", http.StatusOK, treeRoot},
		{"/session/", http.StatusOK, treeRoot},
		{"/nope", http.StatusNotFound, "no such path"},
		{"/session/nope", http.StatusNotFound, "nope"},
		{"/commit/nope", http.StatusNotFound, "unknown revision"},
		{"/commit?revision=%3Cscript%3E", http.StatusNotFound, "&lt;script&gt;"},
		{"/history?revision=--all", http.StatusNotFound, "unknown revision"},
		{"/stats?revision=nope", http.StatusNotFound, "unknown revision"},
		{"/blame?file=nope", http.StatusNotFound, "not a file that git tracks"},
		{"/blame?file=a&revision=nope", http.StatusNotFound, "unknown revision"},
		{"/blame?file=../message", http.StatusBadRequest, "not a path inside the repository"},
		{"/history?page=0", http.StatusBadRequest, "want a whole number"},
		{"/search?q=a&since=soon", http.StatusBadRequest, "want a date"},
		{"/session/" + treeRoot + "?only=x", http.StatusBadRequest, "want prompts, failures or edits"},
	} {
		request := newRequest(test.target)
		request.Header.Set("Accept", "text/html")
		response := backend.answer(request)

		page := response.Body.String()
		saysWhatToDo := strings.Contains(page, test.want) && strings.Contains(page, `href="/history"`)
		if response.Code != test.status || !saysWhatToDo {
			_, body, _ := strings.Cut(page, "<main>")
			t.Errorf("%s: got %d, want %d and %q in %s", test.target, response.Code, test.status, test.want, body)
		}
	}

	if body := backend.answer(newRequest("/nope")).Body.String(); decode[apiError](t, body).Tag != "NotFoundError" {
		t.Errorf("a client that is no browser got %s", body)
	}
}

package server

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"provenance/internal/service"
	"provenance/internal/testenv"
	"provenance/internal/ui/view"
)

func newShopForPages(t *testing.T) Backend {
	if testing.Short() {
		t.Skip("it builds a repository, and renders its pages")
	}
	return newShop(t)
}

func (b Backend) commitFiles(t *testing.T, subject string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		testenv.WriteFile(t, filepath.Join(b.Dir, name), content)
	}
	testenv.Git(t, b.Dir, "add", "--all")
	testenv.Git(t, b.Dir, "commit", "-m", subject)
}

func TestThePagesOfALargeTree(t *testing.T) {
	backend := newShopForPages(t)
	testenv.PlantTree(t, filepath.Dir(backend.Dir), backend.Dir, plantedID)
	session := "/session/" + plantedID

	for target, want := range map[string][]string{
		"/commit/HEAD": {
			"<h1>Add price 21</h1>", "It is in cents.", "Add the price of product 21.", "floats round badly", "2 of 2 added lines",
			`<span class="k">func</span> <span class="f">Price21</span>`, "last edit of this code", "provenance resume ",
		},
		"/commit/HEAD~2..HEAD/": {"product 20.", "product 21.", "!product 19.", "+4<", "The last checks"},

		session:                     {"Sunday, 1 November 2026", "<td><code>99</code></td>", "42 steps", "17 older commits"},
		session + "?page=3":         {"Sunday, 1 November 2026", "Monday, 2 November 2026", ">Audit</a> <span"},
		session + "?only=failures":  {"--- FAIL: TestAudit", "failures <small>1<", "edits <small>23<", "prompts <small>22<"},
		session + "?file=PRICES.md": {"All prices are in cents", "failures <small>0<", "edits <small>1<"},

		"/?since=2026-11-02&until=2026-11-02":     {"1 session on 1 day", "Price list"},
		"/?since=2026-11-02&agent=codex":          {"No sessions found"},
		"/?q=list+price&since=2026-11-01":         {"Price list"},
		"/history?author=Pat":                     {"22 commits on 2 days", "!>Open<"},
		"/history?until=2026-11-01&since=2026-11": {"11 commits on 1 day", "Add price 10<", "!Add price 11<"},
		"/history?agent=omp":                      {"24 commits", "!>Open<"},
		"/history?agent=codex":                    {"No commits found"},
		"/stats?revision=2026-11&author=Pat":      {"<b>22</b> commits"},
		"/stats?agent=codex":                      {"<b>0</b> commits"},

		"/blame?file=prices.go":                     {">Add the price of product 0.<", ">Add the price of product 21.<"},
		"/blame?file=prices.go&before=HEAD&line=45": {"Price20", "!Price21"},
	} {
		backend.expectPage(t, target, want...)
	}
}

func TestAnUntracedCommitHasItsDiff(t *testing.T) {
	backend := newShopForPages(t)
	backend.commitFiles(t, "By hand", map[string]string{
		"small.txt": "one small line\n", "logo.png": "\x89PNG\x00", "large.txt": strings.Repeat("a large line\n", view.ServedLines),
	})

	backend.expectPage(t, "/commit/HEAD", "is not traced", " one small line", "logo.png (binary)",
		"!a large line", "no room below", "file=large.txt",
		`Not traced · <span class="counts"><span class="good">+6,001<`, "Its other lines are in the files")
	backend.expectPage(t, "/commit?revision=HEAD&file=large.txt", " a large line", "!small.txt", "!no room")
}

func TestBlameGoesBackThroughAChange(t *testing.T) {
	backend := newShopForPages(t)
	const rest = "second line\nthird line\nfourth line\n"
	backend.commitFiles(t, "Write", map[string]string{"old.txt": rest + "before\n", "logo.png": "\x89PNG\x00"})
	testenv.Git(t, backend.Dir, "mv", "old.txt", "new.txt")
	backend.commitFiles(t, "Move", map[string]string{"new.txt": "first\n" + rest + "after\n"})

	backend.expectPage(t, "/blame?file=new.txt", "file=new.txt&amp;line=5")
	backend.expectPage(t, "/blame?file=new.txt&before=HEAD&line=5", "old.txt", "autofocus>before<")
	backend.expectPage(t, "/blame?file=old.txt&before=HEAD~", "created this file")

	if err := os.Remove(filepath.Join(backend.Dir, "new.txt")); err != nil {
		t.Fatal(err)
	}
	backend.expectPage(t, "/blame?file=new.txt", "deleted from the worktree", ">after<")
	if page := backend.answer(newRequest("/blame?file=logo.png")).Body.String(); !strings.Contains(page, "is a binary file") {
		t.Errorf("a binary file got %s", page)
	}
}

func TestPagesNameTheRepository(t *testing.T) {
	backend := newShopForPages(t)
	testenv.Git(t, backend.Dir, "switch", "-c", "coupons")
	backend.expectPage(t, "/history/", "<strong>shop</strong> on <code>coupons</code>")

	request := newRequest("/history")
	request.SetBasicAuth("", "wrong")
	request.Header.Set("Accept", "text/html")
	if page := backend.answer(request).Body.String(); strings.Contains(page, "coupons") {
		t.Error("the branch is named without the password")
	}

	outside := service.New(t.Context(), service.Options{Dir: t.TempDir(), Warn: func(err error) { t.Error(err) }})
	defer outside.Close()
	Backend{Service: outside}.expectPage(t, "/session/"+treeRoot, "not in a repository", "No repository was searched")
}

func TestAThemeHolds(t *testing.T) {
	backend := newShopForPages(t)
	for theme, want := range map[string]string{"dark": `<html lang="en" class="dark">`, `"><b`: `<html lang="en">`} {
		chosen := backend.answer(newRequest("/history?page=1&theme=" + theme)).Result()
		if err := chosen.Body.Close(); err != nil || chosen.Header.Get("Location") != "?page=1" {
			t.Errorf("%s: got %v", theme, chosen.Header)
		}

		next := newRequest("/files")
		next.AddCookie(chosen.Cookies()[0])
		if page := backend.answer(next).Body.String(); !strings.Contains(page, want) {
			t.Errorf("%s: got %.60s", theme, page)
		}
	}
}

// flushWatcher tells when a part of the page has been sent.
type flushWatcher struct {
	*httptest.ResponseRecorder
	flushed func()
}

func (w flushWatcher) Flush() { w.flushed() }

func TestASlowPageShowsProgressFirst(t *testing.T) {
	backend := newShopForPages(t)
	untilFlushed, flushed := context.WithCancel(t.Context())
	slow := pageRoute(backend, func(pageRequest, context.Context) (view.Directory, error) {
		<-untilFlushed.Done()
		return view.Directory{Path: "late"}, nil
	})

	request, response := newRequest("/files"), httptest.NewRecorder()
	request.Header.Set("Accept", "text/html")
	res := must(backend.NewRequest())(t)
	defer backend.release(res)
	if err := slow(flushWatcher{response, flushed}, request, res); err != nil || response.Code != http.StatusOK {
		t.Fatal(response.Code, err)
	}

	_, rest, _ := strings.Cut(response.Body.String(), "<progress")
	if !strings.Contains(rest, "<title>late") || strings.Contains(rest, "<!doctype") {
		t.Errorf("after the notice of progress came %s", rest)
	}
}

func TestARunningServerFollowsAGrowingSession(t *testing.T) {
	backend := newShopForPages(t)
	home, handler := filepath.Dir(backend.Dir), backend.Handler(password)
	const value = "plum7Tart9kQ"
	shows := func() bool {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, newRequest("/session/"+plantedID))
		return strings.Contains(response.Body.String(), value)
	}

	mention := testenv.Call{Tool: "bash", Arguments: arguments{"command": "echo " + value}}
	testenv.Plant(t, home, backend.Dir, plantedID, "a", 0, mention)
	if !shows() {
		t.Fatal("an ordinary word is hidden")
	}

	// The refs are put back, so that only the transcript has changed.
	head := testenv.Git(t, backend.Dir, "rev-parse", "HEAD")
	lesson := testenv.Call{Tool: "bash", Arguments: arguments{"command": "cat .env"}, Output: "DB_PASSWORD=" + value}
	testenv.Plant(t, home, backend.Dir, plantedID, "a", 0, mention, lesson)
	testenv.Git(t, backend.Dir, "reset", "--hard", head)
	if shows() {
		t.Error("a value that a later step shows to be secret is still on the page")
	}
}

func TestASubagentIsShownThoughItsRootIsGone(t *testing.T) {
	backend := newShopForPages(t)
	store := must(backend.Store())(t)
	if err := store.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}

	tree := must(store.Tree(t.Context(), treeRoot))(t)
	if err := os.Remove(must(store.Get(t.Context(), treeRoot))(t).Transcript); err != nil {
		t.Fatal(err)
	}
	for _, session := range tree {
		if session.ID != treeRoot {
			backend.expectPage(t, "/session/"+session.ID, `class="talk prompt"`, "!No step fits")
		}
	}
}

func TestARepositoryWithoutCommitsHasPages(t *testing.T) {
	home := testenv.Isolate(t)
	testenv.Git(t, home, "init", "shop")
	backend := newBackend(t, home)

	backend.expectPage(t, "/", "No sessions found", "<strong>shop</strong>")
	backend.expectPage(t, "/files", "Git tracks no file")
	for _, target := range []string{"/history", "/stats", "/commit", "/blame?file=a"} {
		if response := backend.answer(newRequest(target)); response.Code != http.StatusNotFound {
			t.Errorf("%s: got %d", target, response.Code)
		}
	}
}

func TestANULInAnAddressIsTheClientsFault(t *testing.T) {
	backend := newShopForPages(t)
	for _, target := range []string{"/blame?file=a%00", "/commit/a%00", "/history?revision=%00"} {
		if response := backend.answer(newRequest(target)); response.Code != http.StatusBadRequest {
			t.Errorf("%s: got %d", target, response.Code)
		}
	}
}

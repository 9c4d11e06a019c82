package server

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/share/publish"
	"provenance/internal/testenv"
	"provenance/internal/ui/report"
	"provenance/resolver"
)

// longOutput is more than a snapshot keeps of one output.
var longOutput = strings.Repeat("app.js:1:use(process.env.COLOUR)\n", 2000)

// planted returns the call of a place, with value in it.
func (p place) planted(t *testing.T, value string) testenv.Call {
	text := strings.ReplaceAll(p.call, "§", value)
	output := strings.ReplaceAll(p.output, "§", value)
	call := testenv.Call{Tool: "bash", Arguments: arguments{"command": text}, Output: output}

	if tool, input, _ := strings.Cut(text, " "); json.Valid([]byte(input)) && strings.HasPrefix(input, "{") {
		call.Tool = tool
		call.Arguments = decode[arguments](t, input)
	}
	return call
}

func generated(seed int) string {
	sum := sha256.Sum256(fmt.Append(nil, seed))
	return strings.NewReplacer("+", "", "/", "").Replace(base64.StdEncoding.EncodeToString(sum[:]))[:24]
}

// Each secret is planted in one place, and repeated in the title, a prompt, a reply, an edit and a check.
func TestNoPlantedSecretLeaves(t *testing.T) {
	if testing.Short() {
		t.Skip("it tries every secret on every way out")
	}

	var calls []testenv.Call
	var repeated []string
	secrets, ordinary := map[string]place{}, map[string]place{}
	for i, place := range secretPlaces {
		calls = append(calls, place.planted(t, generated(i)))
		if strings.Contains(place.call+place.output, "§") {
			secrets[generated(i)] = place
			repeated = append(repeated, generated(i))
		}
	}
	for i, place := range ordinaryPlaces {
		calls = append(calls, place.planted(t, generated(-1-i)))
		ordinary[generated(-1-i)] = place
	}
	ordinary["development server on 8080, at /home/dev"] = place{call: "the ordinary values of .env and env"}

	home := testenv.Isolate(t)
	testenv.Git(t, home, "init", "shop")
	testenv.Plant(t, home, filepath.Join(home, "shop"), plantedID, strings.Join(repeated, " "), 0, calls...)
	backend := newBackend(t, home)

	unredacted := backend.page(t, "/api/session/"+plantedID+"/events?limit=1000")
	for value, place := range secrets {
		if strings.Count(unredacted, value) < 2 {
			t.Fatalf("nothing was planted by %q", place.call)
		}
	}

	for _, way := range waysOut(t, backend) {
		leaks, removals := 0, 0
		for value, place := range secrets {
			if strings.Contains(way.text, value) {
				leaks++
				t.Errorf("%s has the secret of %q", way.name, place.call)
			}
		}
		for value, place := range ordinary {
			if way.hasEveryStep && !strings.Contains(way.text, value) {
				removals++
				t.Errorf("%s lacks the ordinary value of %q", way.name, place.call)
			}
		}

		if !strings.Contains(way.text, "[REDACTED:known-value]") {
			t.Errorf("%s repeats no secret, and so proves nothing", way.name)
		}
		t.Logf("%-20s %d of %d secrets left; %d of %d ordinary values were removed",
			way.name, leaks, len(secrets), removals, len(ordinary))
	}
}

func TestBlameShowsNoKeyAndNoExcludedFile(t *testing.T) {
	key := testenv.Secrets(1)[20].Text
	backend := plant(t, "Our key:\n"+key, 0)
	testenv.WriteFile(t, filepath.Join(backend.Dir, ".env"), testenv.Excluded+"\n")
	testenv.Git(t, backend.Dir, "add", ".env")
	testenv.Git(t, backend.Dir, "commit", "-m", "Add settings\n\nOmp-Session: "+plantedID)
	client := connect(t, backend, false)

	for name, answer := range map[string]string{
		"the page of a key":     backend.page(t, "/blame?file=notes.txt"),
		"the page of .env":      backend.page(t, "/blame?file=.env"),
		"a file with a key":     backend.page(t, "/api/blame?file=notes.txt"),
		"the middle of the key": backend.page(t, "/api/blame?file=notes.txt&first=5&last=6"),
		"one line of the key":   client.inBothFormats("blame_line", arguments{"file": "notes.txt", "line": 5}),
		"an excluded file":      backend.page(t, "/api/blame?file=.env"),
		"one line of that file": client.inBothFormats("blame_line", arguments{"file": ".env", "line": 1}),
	} {
		if !strings.Contains(answer, "[REDACTED:") || strings.Contains(answer, testenv.Excluded) {
			t.Errorf("%s: got %s", name, answer)
		}
		for line := range strings.SplitSeq(key, "\n") {
			if isBody := line != "" && !strings.HasPrefix(line, "-----"); isBody && strings.Contains(answer, line) {
				t.Errorf("%s: has the line %s", name, line)
			}
		}
	}
}

func TestALineThatNoEditExplainsHasNoSecretOfItsSession(t *testing.T) {
	backend, value := newShopForPages(t), generated(1)
	lesson := testenv.Call{Tool: "bash", Arguments: arguments{"command": "cat .env"}, Output: "DB_PASSWORD=" + value}
	testenv.Plant(t, filepath.Dir(backend.Dir), backend.Dir, plantedID, "a", 0, lesson)
	backend.commitFiles(t, "Generate\n\nOmp-Session: "+plantedID, map[string]string{"generated.txt": "table " + value + "\n"})

	request := must(backend.NewRequest())(t)
	defer backend.release(request)
	changes := report.Changes{Diff: must(request.Diff(t.Context(), resolver.Change{Revision: "HEAD"}))(t), ShowsRest: true}

	for _, write := range []func(context.Context, io.Writer, *privacy.Gate) error{changes.HTML, changes.Markdown} {
		var out strings.Builder
		if err := write(t.Context(), &out, must(request.NewGate())(t)); err != nil || !strings.Contains(out.String(), "table [REDACTED:") {
			t.Errorf("got %v, with the secret %v", err, strings.Contains(out.String(), value))
		}
	}

	text := connect(t, backend, false).inBothFormats("show_diff", arguments{"revision": "HEAD"})
	if strings.Contains(text, value) || !strings.Contains(text, "table [REDACTED:") {
		t.Errorf("show_diff: %s", text)
	}
}

func TestADiffHidesAValueThatAnotherLineNames(t *testing.T) {
	backend := newShopForPages(t)
	encoded := func(seed int) string { return base64.StdEncoding.EncodeToString([]byte(generated(seed))) }

	for version := range 2 {
		backend.commitFiles(t, "Rotate", map[string]string{
			"pod.yaml": "env:\n  - name: DB_PASSWORD\n    value: " + generated(version) + "\n    policy: IfNotPresent\n",
			"k8s.yaml": "kind: Secret\ndata:\n  a: YQ==\n  b: Yg==\n  c: Yw==\n  link: " + encoded(2+version) + "\n",
		})
		hidden := []string{"!" + generated(0), "!" + generated(1), "!" + encoded(2), "!" + encoded(3)}
		backend.expectPage(t, "/commit/HEAD", append(hidden, "policy: IfNotPresent", "link: [REDACTED:kubernetes-secret]")...)
		backend.expectPage(t, "/blame?file=k8s.yaml", append(hidden, "link: [REDACTED:kubernetes-secret]")...)
	}
}

func TestAPartOfAFileHidesWhatTheRestNames(t *testing.T) {
	backend := newShopForPages(t)
	for version := range 2 {
		backend.commitFiles(t, "Rotate", map[string]string{
			"users.csv":  "user,password\n" + strings.Repeat("guest,\n", 10) + "clerk," + generated(version) + "\n",
			"secret.txt": "kind: Secret\nstringData:\n" + strings.Repeat("  spare: ${SPARE}\n", 10) + "  door: " + generated(2+version) + "\n",
		})
	}

	client := connect(t, backend, false)
	for way, text := range map[string]string{
		"diff":          client.inBothFormats("show_diff", arguments{"revision": "HEAD"}),
		"line of table": client.inBothFormats("blame_line", arguments{"file": filepath.Join(backend.Dir, "users.csv"), "line": 12}),
		"line of YAML":  client.inBothFormats("blame_line", arguments{"file": filepath.Join(backend.Dir, "secret.txt"), "line": 13}),
	} {
		isShown := slices.ContainsFunc([]int{0, 1, 2, 3}, func(seed int) bool { return strings.Contains(text, generated(seed)) })
		if isShown || !strings.Contains(text, "[REDACTED:") {
			t.Errorf("%s: %s", way, text)
		}
	}
	backend.expectPage(t, "/commit/HEAD", "!"+generated(0), "!"+generated(1), "!"+generated(2), "!"+generated(3), "clerk,[REDACTED:")
}

func TestALineThatTwoFilesHaveHidesTheSecretOfEach(t *testing.T) {
	backend := newShopForPages(t)
	rows := strings.Repeat("guest,,\n", 10) + "clerk," + generated(0) + "," + generated(1) + "\n"
	for _, last := range []string{"old,,\n", "new,,\n"} {
		backend.commitFiles(t, "Change", map[string]string{"a.csv": "user,password,note\n" + rows + last, "b.csv": "user,note,password\n" + rows + last})
	}

	backend.expectPage(t, "/commit/HEAD", "!"+generated(0), "!"+generated(1), "new,,")
}

func TestMarkdownDoesNotJoinASecret(t *testing.T) {
	backend, token := newShopForPages(t), testenv.Secrets(1)[2].Value
	start, end := token[:8], token[8:]
	text := "Notes\n" + start + "**" + end + "**\n`" + start + "`" + end + "\n\nand 2*3 `cart`s"
	testenv.Plant(t, filepath.Dir(backend.Dir), backend.Dir, plantedID, text, 0)

	for _, target := range []string{"/session/" + plantedID, "/commit/HEAD"} {
		backend.expectPage(t, target, "!"+end, "[REDACTED:", "2*3 <code>cart</code>s")
	}
}

func TestARunningServerFollowsTheExcludedFiles(t *testing.T) {
	backend := newShopForPages(t)
	testenv.Plant(t, filepath.Dir(backend.Dir), backend.Dir, plantedID, "a", 0)
	handler := backend.Handler(password)

	for _, pattern := range []string{"other.txt", "notes.txt", "!notes.txt"} {
		testenv.Git(t, backend.Dir, "config", "provenance.exclude", pattern)
		for _, target := range []string{"/commit/HEAD", "/session/" + plantedID, "/blame?file=notes.txt"} {
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, newRequest(target))
			if isShown := strings.Contains(response.Body.String(), "the milk"); isShown == (pattern == "notes.txt") {
				t.Errorf("%s, excluding %s: shown is %v", target, pattern, isShown)
			}
		}
	}
}

type wayOut struct {
	name, text   string
	hasEveryStep bool
}

func waysOut(t *testing.T, backend Backend) []wayOut {
	client := connect(t, backend, false)
	tool := client.inBothFormats
	markdown, page := backend.documents(t)

	return []wayOut{
		{"snapshot", backend.published(t), true},
		{"Markdown", markdown, false},
		{"HTML", page, true},
		{"page of roots", backend.page(t, "/"), false},
		{"page of a session", backend.page(t, "/session/"+plantedID), true},
		{"page of a commit", backend.page(t, "/commit?revision=HEAD"), false},
		{"page of a review", backend.page(t, "/commit?revision=HEAD^!"), false},
		{"page of history", backend.page(t, "/history"), false},
		{"page of a file", backend.page(t, "/blame?file=notes.txt"), false},
		{"page of a search", backend.page(t, "/search?q=take+notes"), false},
		{"MCP read_transcript", tool("read_transcript", arguments{"sessionID": plantedID}), true},
		{"HTTP blame", backend.page(t, "/api/blame?file=notes.txt"), false},
		{"HTTP diff", backend.page(t, "/api/diff?revision=HEAD"), false},
		{"MCP show_diff", tool("show_diff", arguments{"revision": "HEAD"}), false},
		{"MCP search_sessions", tool("search_sessions", arguments{"text": "milk"}), false},
		{"MCP list_commits", tool("list_commits", arguments{}), false},
		{"MCP list_sessions", tool("list_sessions", arguments{}), false},
		{"MCP show_commit", tool("show_commit", arguments{}), false},
		{"MCP blame_line", tool("blame_line", arguments{"file": "notes.txt", "line": 2}), false},
		{"MCP triage_log", tool("triage_log", arguments{"log": notesLog, "range": "HEAD"}), false},
	}
}

func (b Backend) page(t *testing.T, target string) string {
	response := b.answer(newRequest(target))
	if response.Code != http.StatusOK {
		t.Fatalf("%s: status %d: %s", target, response.Code, response.Body)
	}
	return response.Body.String()
}

// documents returns the Markdown and the HTML of HEAD, each through a gate of its own.
func (b Backend) documents(t *testing.T) (markdown, page string) {
	request := must(b.NewRequest())(t)
	defer b.release(request)
	document := report.OfCommits(must(request.Resolve(t.Context(), "HEAD"))(t))

	var first, second strings.Builder
	if err := document.Markdown(t.Context(), &first, must(request.NewGate())(t)); err != nil {
		t.Fatal(err)
	}
	if err := document.HTML(t.Context(), &second, must(request.NewGate())(t)); err != nil {
		t.Fatal(err)
	}
	return first.String(), second.String()
}

// published shares the planted session, and returns every object that the remote then has.
func (b Backend) published(t *testing.T) string {
	dir, remote := b.Dir, t.TempDir()
	testenv.Git(t, remote, "init", "--bare")
	testenv.Git(t, dir, "remote", "add", "origin", remote)
	testenv.Git(t, dir, "config", "provenance.remote", "origin")
	testenv.Git(t, dir, "config", "provenance.shareURL", git.Remote{Name: remote}.String())
	testenv.Git(t, dir, "config", "provenance.shareSince", "1")

	sharer := must(publish.Open(t.Context(), git.Repo{Dir: dir}))(t)
	sharer.Store = must(b.Store())(t)
	candidates := must(sharer.Named(t.Context(), plantedID))(t)
	if outcomes := must(sharer.Publish(t.Context(), candidates))(t); outcomes[0].Err != nil {
		t.Fatal(outcomes[0].Err)
	}
	return testenv.Git(t, remote, "cat-file", "--batch-all-objects", "--batch")
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

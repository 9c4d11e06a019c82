package publish

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"provenance/internal/share/sharetest"
	"provenance/internal/share/snapshot"
	"provenance/internal/testenv"
	"provenance/transcript"
)

func TestNoPlantedSecretIsInAnyObject(t *testing.T) {
	origin := sharetest.NewOrigin(t)
	secrets := testenv.Secrets(5)
	filler := strings.Repeat("a line of plain output\n", 2000)
	source := sharetest.NewMemory()
	source.Title = secrets[2].Text
	add := func(event transcript.Event) {
		event.Seq, event.Time, event.Kind = int64(len(source.Transcripts[sharetest.RootID])+1), 1, transcript.Tool
		source.Transcripts[sharetest.RootID] = append(source.Transcripts[sharetest.RootID], event)
	}
	for _, secret := range secrets {
		input := sharetest.Must(json.Marshal(map[string]string{"body": secret.Text}))(t)
		add(transcript.Event{Text: secret.Text, Command: secret.Text, Output: secret.Text, Input: string(input), Edits: []transcript.Edit{{Path: "a.go", Old: secret.Text, New: secret.Text}}})
		// The middle of the secret falls on each place where a long output is cut.
		half := strings.Index(secret.Text, secret.Value) + len(secret.Value)/2
		for _, end := range []int{snapshot.OutputEnd, snapshot.OutputEnd + snapshot.Margin} {
			add(transcript.Event{Output: filler[:end-half-1] + "\n" + secret.Text + "\n" + filler + secret.Text + "\n" + filler[:end-1-len(secret.Text)+half]})
		}
	}
	add(transcript.Event{Reads: []string{"/shop/.env"}, Output: "COLOUR=plum\n" + filler + filler})
	if err := publish(t.Context(), newSharer(t, sharetest.NewClone(t, origin), source), sharetest.RootID); err != nil {
		t.Fatal(err)
	}
	objects := testenv.Git(t, origin, "cat-file", "--batch-all-objects", "--batch")
	if !strings.Contains(objects, "a line of plain output") || !strings.Contains(objects, `"path":"a.go"`) || strings.Contains(objects, "plum") {
		t.Error("the objects lack the plain text, or have an excluded file's")
	}
	for _, secret := range secrets {
		if half := len(secret.Value) / 2; strings.Contains(objects, secret.Value[half:]) || strings.Contains(objects, secret.Value[:half+1]) {
			t.Errorf("%s is on the remote", secret.Kind)
		}
	}
}

func TestLongTextIsCutButGitsAnnouncementStays(t *testing.T) {
	if testing.Short() {
		t.Skip("it redacts 20 MB")
	}

	origin := sharetest.NewOrigin(t)
	noise := strings.Repeat("héllo\n", 1<<20)
	edits := make([]transcript.Edit, 100)
	for i := range edits {
		edits[i] = transcript.Edit{Path: "a.go", New: noise[:70_000]}
	}
	repo := sharetest.NewClone(t, origin)
	source := sharetest.NewMemory(
		transcript.Event{Seq: 1, Kind: transcript.Tool, Output: "first\n" + noise + "[main 3f9c2ab] Round tax\n" + noise + "last"},
		transcript.Event{Seq: 2, Kind: transcript.Tool, Text: noise[:350_000], Input: `"` + strings.Repeat("é ", 200_000) + `"`, Edits: edits},
	)
	if err := publish(t.Context(), newSharer(t, repo, source), sharetest.RootID); err != nil {
		t.Fatal(err)
	}
	events := sharetest.Must(fetchEvents(t, repo, sharetest.RootID))(t)
	got := events[0].Output
	if len(got) > 33<<10 || !strings.HasPrefix(got, "first\n") || !strings.HasSuffix(got, "\nlast") || strings.Contains(got, "\uFFFD") ||
		!strings.Contains(got, " bytes cut ...]\n[main 3f9c2ab] Round tax\n") {
		t.Errorf("got %d bytes: %.200q", len(got), got[16<<10:])
	}
	if got := events[1]; len(got.Edits) != 100 || len(got.Text) > 257<<10 || !json.Valid([]byte(got.Input)) {
		t.Errorf("got %d edits, %d bytes of text and the input %.20q", len(got.Edits), len(got.Text), got.Input)
	}
}

func TestTenClonesPushAtOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("it pushes from ten clones")
	}

	origin := sharetest.NewOrigin(t)
	var pushers sync.WaitGroup
	start := make(chan struct{})
	for n := 1; n <= 10; n++ {
		// Each has a session of its own, and a subagent of its own under one root.
		shared := sharetest.NewMemory(sharetest.Reply(1, "root"))
		shared.Transcripts[sharetest.SessionID(n)] = []transcript.Event{sharetest.Reply(1, fmt.Sprint(n))}
		own := &sharetest.Memory{Root: sharetest.SessionID(100 + n), Transcripts: map[string][]transcript.Event{sharetest.SessionID(100 + n): {sharetest.Reply(1, fmt.Sprint(100+n))}}}
		repo := sharetest.NewClone(t, origin)
		sharers := map[string]*Sharer{sharetest.RootID: newSharer(t, repo, shared), own.Root: newSharer(t, repo, own)}
		pushers.Go(func() {
			<-start
			for id, sharer := range sharers {
				if err := publish(t.Context(), sharer, id); err != nil {
					t.Error(err)
				}
			}
		})
	}
	close(start)
	pushers.Wait()
	objects := testenv.Git(t, origin, "grep", "-h", `"kind"`, snapshot.DefaultPrefix+sharetest.RootID)
	for n := 1; n <= 10; n++ {
		own := testenv.Git(t, origin, "grep", "-h", `"kind"`, snapshot.DefaultPrefix+sharetest.SessionID(100+n))
		if !strings.Contains(objects, fmt.Sprintf(`"text":"%d"`, n)) || !strings.Contains(own, fmt.Sprintf(`"text":"%d"`, 100+n)) {
			t.Errorf("what clone %d pushed is lost", n)
		}
	}
	if got := sharetest.Must(fetchEvents(t, sharetest.NewClone(t, origin), sharetest.RootID))(t); len(got) != 1 || strings.Count(objects, `"root"`) != 1 {
		t.Errorf("the root is stored more than once, or not at all: %v", got)
	}
}

func TestSHA256(t *testing.T) {
	const format = "--object-format=sha256"
	origin, source := sharetest.NewOrigin(t, format), sharetest.NewMemory(sharetest.Reply(1, "root"))
	source.Transcripts[sharetest.SessionID(1)] = []transcript.Event{sharetest.Reply(1, "subagent")}
	testenv.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	if err := publish(t.Context(), newSharer(t, sharetest.NewClone(t, origin, format), source), sharetest.RootID); err != nil {
		t.Fatal(err)
	}
	if got := sharetest.Must(fetchEvents(t, sharetest.NewClone(t, origin, format), sharetest.SessionID(1)))(t); !reflect.DeepEqual(got, source.Transcripts[sharetest.SessionID(1)]) {
		t.Errorf("got %v", got)
	}
}

func TestOverHTTPWithAPassword(t *testing.T) {
	origin := sharetest.NewOrigin(t)
	const password = "made-up-password"
	backend := &cgi.Handler{Path: sharetest.Must(exec.LookPath("git"))(t), Args: []string{"http-backend"}, Env: []string{
		"GIT_PROJECT_ROOT=" + filepath.Dir(origin), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=dev", "GIT_CONFIG_NOSYSTEM=1",
	}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()
	url, source := server.URL+"/origin.git", sharetest.NewMemory(sharetest.Reply(1, "hello"))

	author := sharetest.NewClone(t, url)
	testenv.Git(t, author.Dir, "commit", "--allow-empty", "-m", "work", "-m", "Omp-Session: "+sharetest.RootID)
	if err := publish(t.Context(), newSharer(t, author, source), "HEAD"); err == nil || !strings.Contains(err.Error(), "terminal prompts disabled") {
		t.Errorf("with no password: got %v", err)
	}
	testenv.Git(t, author.Dir, "config", "credential.helper", "!f() { echo username=dev; echo password="+password+"; }; f")
	if err := publish(t.Context(), newSharer(t, author, source), "HEAD"); err != nil {
		t.Fatal(err)
	}

	// GitHub's checkout puts a header in a file that only this git directory includes; GitLab's, a token in the URL.
	github := sharetest.NewClone(t, url)
	credentials := filepath.Join(t.TempDir(), "credentials.config")
	testenv.WriteFile(t, credentials, fmt.Sprintf("[http %q]\nextraHeader = Authorization: basic %s\n", server.URL, base64.StdEncoding.EncodeToString([]byte("dev:"+password))))
	testenv.Git(t, github.Dir, "config", "includeIf.gitdir:"+sharetest.Must(filepath.EvalSymlinks(github.Dir))(t)+"/.git.path", credentials)
	gitlab := sharetest.NewClone(t, strings.Replace(url, "://", "://dev:"+password+"@", 1))
	for _, ci := range []string{github.Dir, gitlab.Dir} {
		author.Dir = ci
		if got := sharetest.Must(fetchEvents(t, author, sharetest.RootID))(t); !reflect.DeepEqual(got, source.Transcripts[sharetest.RootID]) {
			t.Errorf("got %v", got)
		}
	}

	t.Setenv("PROVENANCE_REMOTE", strings.Replace(url, "://", "://dev:wrong-password@", 1))
	if _, err := fetchEvents(t, github, sharetest.RootID); err != nil {
		t.Errorf("the header should have served: %v", err)
	}
	if _, err := fetchEvents(t, gitlab, sharetest.RootID); err == nil || !strings.Contains(err.Error(), "cannot reach "+url) || strings.Contains(err.Error(), "wrong-password") {
		t.Errorf("with a wrong password: got %v", err)
	}
}

func FuzzParseUpdates(f *testing.F) {
	id := strings.Repeat("3f", 20)
	f.Add("HEAD@{1 day ago} " + id + " refs/heads/main 0000000\n(delete) --all refs/heads/x " + id + "\n")
	f.Fuzz(func(t *testing.T, input string) {
		tips, bases := Push{Updates: ParseUpdates(input)}.objects()
		for _, word := range append(tips, bases...) {
			if strings.Trim(word, "0123456789abcdef") != "" {
				t.Errorf("%q would reach git", word)
			}
		}
	})
}

func TestNothingInASnapshotDependsOnReasoning(t *testing.T) {
	preview := func(reasoning string) (files string) {
		events := []transcript.Event{sharetest.Reply(1, "Try Winter2031"), sharetest.Reply(2, "Done")}
		events[1].Reasoning = reasoning

		sharer := newSharer(t, sharetest.NewClone(t, sharetest.NewOrigin(t)), sharetest.NewMemory(events...))
		sharetest.Must(sharer.Preview(t.Context(), sharetest.Must(sharer.Named(t.Context(), sharetest.RootID))(t), func(text []byte) error {
			files += string(text)
			return nil
		}))(t)
		return files
	}

	if with, without := preview("The password is Winter2031"), preview(""); with != without || !strings.Contains(with, `"chunks"`) {
		t.Errorf("got\n%s\nwant\n%s", with, without)
	}
}

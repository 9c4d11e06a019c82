package publish_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"

	"provenance/internal/git"
	"provenance/internal/share/fetch"
	"provenance/internal/share/publish"
	"provenance/internal/share/sharetest"
	"provenance/internal/share/snapshot"
	"provenance/internal/testenv"
	"provenance/internal/testenv/sessiontest"
	"provenance/transcript"
)

// enabledAt is the second at which sharing was turned on. The tests count their seconds from it.
const enabledAt = 1798000000

// author is a clone in which sharing is on, with one session.
type author struct {
	*testing.T
	origin  string
	repo    git.Repo
	session sessiontest.Session
}

func newAuthor(t *testing.T) *author {
	a := &author{T: t, origin: sharetest.NewOrigin(t, "--template=")}
	a.repo = sharetest.NewClone(t, a.origin, "--template=")
	a.session = sessiontest.Session{ID: sharetest.RootID, Directory: a.repo.Dir}
	a.git("config", "provenance.shareSince", fmt.Sprint(enabledAt))
	a.git("config", "provenance.shareLinksSince", fmt.Sprint(enabledAt))
	return a
}

func (a *author) git(args ...string) string { return testenv.Git(a, a.repo.Dir, args...) }

func (a *author) addRemote(name string) string {
	dir := a.TempDir()
	testenv.Git(a, dir, "init", "--bare", "--template=")
	a.git("remote", "add", name, dir)
	return dir
}

// write has the session write a file at a second, and stages it.
func (a *author) write(second int64) {
	name := fmt.Sprint("tax", second, ".py")
	content := fmt.Sprintf("first_total_%d = round_half_up(cents * rate)\n", second)
	testenv.WriteFile(a, filepath.Join(a.repo.Dir, name), content)
	a.git("add", name)

	at := (enabledAt + second) * 1000
	a.session.Events = append(a.session.Events, transcript.Event{
		Kind: transcript.Tool, Time: at, EndTime: at + 1, CallID: name, Directory: a.session.Directory, Reasoning: "private thoughts",
		Edits: []transcript.Edit{{Path: name, Op: transcript.Write, New: content}},
	})
}

func (a *author) commit(second int64, options ...string) {
	date := fmt.Sprintf("@%d +0000", enabledAt+second)
	a.Setenv("GIT_COMMITTER_DATE", date)
	a.git(append([]string{"commit", "--date", date, "-m", fmt.Sprint("Work at ", second)}, options...)...)
}

// work is a write, and a commit of it that names the session.
func (a *author) work(second int64) {
	a.write(second)
	a.commit(second, "-m", "Omp-Session: "+a.session.ID)
}

func (a *author) sharer() *publish.Sharer {
	sharer := sharetest.Must(publish.Open(a.Context(), a.repo))(a)
	sharer.Store = sessiontest.Open(a, sessiontest.Source{a.session})
	return sharer
}

// push does what the hooks do around a push of main. Its error is left aside: what counts is what a remote then has.
func (a *author) push(remote string, options ...string) {
	notes := publish.PushNotes{Prefix: filepath.Join(a.TempDir(), "push-")}
	push := publish.Push{
		Remote: remote, URL: a.git("remote", "get-url", remote),
		Updates: []git.Update{{Ref: "refs/heads/main", New: a.git("rev-parse", "main")}},
	}
	sharetest.Must(0, publish.BeforePush(a.Context(), a.repo, notes, os.Getpid(), push))(a)
	a.git(append([]string{"push", remote, "main"}, options...)...)

	if _, _, err := a.sharer().AfterPush(a.Context(), notes, os.Getpid(), false); err != nil {
		a.Log(err)
	}
}

// published returns the session's steps as a reader of origin gets them.
func (a *author) published() []transcript.Event {
	events, err := sharetest.ReadShared(a.T, a.repo, fetch.Fetcher{Repo: a.repo}, a.session.ID)
	if err != nil {
		a.Log(err)
	}
	return events
}

// Each case is a rule of docs/internals/sharing.md, with the number of steps that origin must then have.
func TestWhatAPushPublishes(t *testing.T) {
	if testing.Short() {
		t.Skip("it pushes many times")
	}

	forget := func(a *author) { sharetest.Must(a.sharer().Forget(a.Context(), a.session.ID))(a) }
	deleteRef := func(a *author) { testenv.Git(a, a.origin, "update-ref", "-d", snapshot.DefaultPrefix+a.session.ID) }

	for rule, c := range map[string]struct {
		act  func(*author)
		want int
	}{
		"the session that a pushed commit names": {func(a *author) { a.work(10); a.work(20); a.push("origin") }, 2},
		"no step that began after the commit":    {func(a *author) { a.work(10); a.write(11); a.push("origin") }, 1},
		"nothing on a dry run":                   {func(a *author) { a.work(10); a.push("origin", "--dry-run") }, 0},
		"nothing for a commit from before":       {func(a *author) { a.work(-10); a.push("origin") }, 0},
		"nothing of a session that ran elsewhere": {func(a *author) {
			a.session.Directory = a.TempDir()
			a.work(10)
			a.push("origin")
		}, 0},
		"nothing for a commit that went only to a fork": {func(a *author) { a.addRemote("fork"); a.work(10); a.push("fork") }, 0},
		"its session once the commit has arrived":       {func(a *author) { a.addRemote("fork"); a.work(10); a.push("fork"); a.push("origin") }, 1},
		"and only up to the commit that has": {func(a *author) {
			a.addRemote("fork")
			a.work(10)
			a.work(20)
			a.push("fork")
			a.git("branch", "private")
			a.git("reset", "--hard", "HEAD^")
			a.push("origin")
		}, 1},
		"nothing if the remote now leads elsewhere": {func(a *author) {
			a.origin = a.addRemote("moved")
			a.git("remote", "set-url", "origin", a.origin)
			a.work(10)
			a.git("push", "origin", "main")
			sharer := a.sharer()
			if _, err := sharer.Publish(a.Context(), sharetest.Must(sharer.Named(a.Context(), "HEAD"))(a)); err == nil {
				a.Error("it must say so")
			}
		}, 0},

		"the session that wrote your commit": {func(a *author) { a.write(10); a.commit(20); a.push("origin") }, 1},
		"but not that of another's commit":   {func(a *author) { a.write(10); a.commit(20, "--author=Ana <ana@example.com>"); a.push("origin") }, 0},
		"nor without the consent to links": {func(a *author) {
			a.git("config", "--unset", "provenance.shareLinksSince")
			a.write(10)
			a.commit(20)
			a.push("origin")
		}, 0},
		"nothing of a withdrawn session":      {func(a *author) { a.work(10); a.push("origin"); forget(a); a.work(20); a.push("origin") }, 0},
		"even if its tombstone is deleted":    {func(a *author) { a.work(10); forget(a); deleteRef(a); a.push("origin") }, 0},
		"nor a snapshot that someone deleted": {func(a *author) { a.work(10); a.push("origin"); deleteRef(a); a.work(20); a.push("origin") }, 0},
		"no plain text on top of encrypted": {func(a *author) {
			key := sharetest.Must(age.GenerateX25519Identity())(a)
			a.git("config", "provenance.identity", key.String())
			a.git("config", "provenance.recipient", key.Recipient().String())
			a.work(10)
			a.push("origin")
			a.git("config", "--unset", "provenance.recipient")
			a.work(20)
			a.push("origin")
		}, 1},
	} {
		t.Run(rule, func(t *testing.T) {
			a := newAuthor(t)
			c.act(a)
			if got := a.published(); len(got) != c.want {
				t.Errorf("origin has %d steps, want %d", len(got), c.want)
			}
		})
	}
}

// In whatever order the author works and pushes, origin has the steps up to the last commit that it has, and no others.
func TestATranscriptFollowsItsCode(t *testing.T) {
	if testing.Short() {
		t.Skip("it pushes many times")
	}

	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			a := newAuthor(t)
			a.addRemote("fork")
			a.work(1)

			story := []string{"commit"}
			committed, arrived := 1, 0
			for second := int64(10); second <= 100; second += 10 {
				action := []string{"write", "commit", "commit", "fork", "origin"}[random.IntN(5)]
				story = append(story, action)
				switch action {
				case "write":
					a.write(second)
					continue
				case "commit":
					a.work(second)
					committed = len(a.session.Events)
					continue
				case "origin":
					arrived = committed
				}

				a.push(action)
				got := a.published()
				if len(got) != arrived {
					t.Fatalf("after %s, origin has %d steps, and the commits of %d", strings.Join(story, ", "), len(got), arrived)
				}
				if slices.ContainsFunc(got, func(event transcript.Event) bool { return event.Reasoning != "" }) {
					t.Fatal("reasoning must never be in a snapshot")
				}
			}
		})
	}
}

// The privacy gate keeps what it has learned of a tree for as long as its versions stay the same.
func TestASnapshotThatGrowsHasANewVersion(t *testing.T) {
	a := newAuthor(t)
	versionAfterWork := func(second int64) string {
		a.work(second)
		a.push("origin")
		found, _, err := fetch.Fetcher{Repo: a.repo}.Fetch(t.Context(), []string{a.session.ID})
		defer sharetest.Must(found, err)(t).Close()
		return sharetest.Must(found.Tree(t.Context(), a.session.ID, ""))(t)[0].Version
	}

	if first, second := versionAfterWork(10), versionAfterWork(20); first == second {
		t.Errorf("both have the version %q", first)
	}
}

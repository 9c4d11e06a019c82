package attribution

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/testenv"
	"provenance/internal/testenv/sessiontest"
	"provenance/internal/trace/identity"
	"provenance/transcript"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// written is the author's time of the commit that a test asks about.
var written = time.Unix(1798000000, 0)

type files = map[string]string

// newRepository has two commits: one of before, and one of after that was written at [written].
func newRepository(t *testing.T, before, after files, committed time.Time) string {
	var history strings.Builder
	for i, version := range []files{before, after} {
		fmt.Fprintf(&history, "commit refs/heads/main\nauthor Dev <dev@example.com> %d +0000\n", written.Unix())
		fmt.Fprintf(&history, "committer Dev <dev@example.com> %d +0000\ndata <<END\nVersion %d of %s\nEND\n", committed.Unix(), i, t.Name())
		for name, content := range version {
			fmt.Fprintf(&history, "M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
		}
	}

	dir := must(filepath.EvalSymlinks(t.TempDir()))
	testenv.Git(t, dir, "init", "--template=")
	must(git.Repo{Dir: dir}.Pipe(t.Context(), []byte(history.String()), "fast-import", "--quiet"))
	return dir
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// attribute answers a search of all the sessions for HEAD. adjust may change the question.
func attribute(t *testing.T, dir, cacheDir string, sessions sessiontest.Source, adjust func(*Question)) *Attribution {
	ctx := t.Context()
	store := sessiontest.Open(t, sessions)
	history := git.NewHistory(dir, true)
	defer history.Close()
	reader := activity.NewReader(store, activity.Rules{}, "")
	defer reader.Close()
	attributor := New(ctx, history, identity.Of(ctx, git.Repo{Dir: dir}), reader, cacheDir)
	defer attributor.Close()

	for _, session := range sessions {
		attributor.Add(store, true, must(reader.Outlines(ctx, store, must(store.Tree(ctx, session.ID)))))
	}

	commit := must(history.Commits(ctx, []string{"HEAD"}))[0]
	question := &Question{Commit: commit, Period: Period{written, written, commit.CommitTime}, IsSearch: true}
	if adjust != nil {
		adjust(question)
	}
	answer := must(attributor.Attribute(ctx, []*Question{question}))[0]
	return must(answer.Attribution, answer.Err)
}

// code returns distinctive lines, which differ by their name and number.
func code(name string, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "%s_total_%d = round_half_up(cents * rate)\n", name, i)
	}
	return text.String()
}

// replaces is a call that was made some time before the commit was written.
func replaces(age time.Duration, path, before, after string) transcript.Event {
	at := written.Add(-age).UnixMilli()
	edit := transcript.Edit{Path: path, Op: transcript.Replace, Old: before, New: after}
	return transcript.Event{Kind: transcript.Tool, Time: at, EndTime: at, Edits: []transcript.Edit{edit}}
}

func writes(age time.Duration, path, content string) transcript.Event {
	event := replaces(age, path, "", content)
	event.Edits[0].Op = transcript.Write
	return event
}

func sessionIn(directory string, number int, events ...transcript.Event) sessiontest.Session {
	session := sessiontest.Session{ID: sessiontest.ID(number), Directory: directory}
	for _, event := range events {
		event.Directory = directory
		session.Events = append(session.Events, event)
	}
	return session
}

// The places in which a session may have run. Each is given the repository's directory.

func here(_ *testing.T, dir string) string { return dir }

func gone(t *testing.T, _ string) string { return filepath.Join(t.TempDir(), "gone") }

func inClone(t *testing.T, dir string) string {
	clone := t.TempDir()
	testenv.Git(t, clone, "clone", "--template=", dir, ".")
	return clone
}

func inUnrelated(t *testing.T, _ string) string {
	return newRepository(t, files{"other.py": "a\n"}, files{"other.py": "b\n"}, written)
}

func inPlainDirectory(t *testing.T, _ string) string {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "tax.py"), nil, 0o644))
	return dir
}

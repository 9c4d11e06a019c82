package resolver

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/sessionstore"
	"provenance/transcript"
)

// ran is a call whose span is within one second.
func ran(second int64, command, output string) transcript.Event {
	return transcript.Event{Kind: transcript.Tool, Time: second*1000 + 300, EndTime: second*1000 + 400, Command: command, Output: output}
}

func with(event transcript.Event, change func(*transcript.Event)) transcript.Event {
	change(&event)
	return event
}

func sessionWith(id string, call transcript.Event) *activity.Outline {
	recorder := activity.NewRecorder(sessionstore.Session{ID: id}, activity.Rules{})
	recorder.Add(call)
	return recorder.Outline()
}

func TestMadeBy(t *testing.T) {
	// Written in second 100, and amended or rebased in second 200.
	commit := git.Commit{SHA: "3f9c2ab1" + fmt.Sprintf("%032d", 0), Subject: `Don't round "tax" for $1`, AuthorTime: time.Unix(100, 0), CommitTime: time.Unix(200, 0)}
	const (
		quoted    = `git commit -qm 'Don'\''t round "tax" for $1'`
		announced = "[main 3f9c2ab] Don't round \"tax\" for $1\n 1 file changed"
	)
	copied := func(e *transcript.Event) { e.Copied, e.CallID = true, "call_1" }
	loggedLate := func(e *transcript.Event) { e.Time -= 240 } // just after the second began
	for name, c := range map[string]struct {
		calls []transcript.Event // each in a session of its own
		want  string
	}{
		"hash":                       {[]transcript.Event{ran(200, "git commit -F msg", announced)}, "0 hash"},
		"hash printed afterwards":    {[]transcript.Event{ran(200, "git commit -qF msg && git rev-parse HEAD", commit.SHA)}, "0 hash"},
		"single quotes":              {[]transcript.Event{ran(100, quoted, "")}, "0 subject"},
		"double quotes":              {[]transcript.Event{ran(100, `git -C "a b" -c x=y commit -m "Don't round \"tax\" for \$1" -m body`, "")}, "0 subject"},
		"here-document":              {[]transcript.Event{ran(100, "git commit -m \"$(cat <<'EOF'\n"+commit.Subject+"\n\nbody\nEOF\n)\"", "")}, "0 subject"},
		"a program":                  {[]transcript.Event{ran(100, `run(['git', 'commit', '-m', 'Don\'t round "tax" for $1'])`, "")}, "0 subject"},
		"rebased since":              {[]transcript.Event{ran(100, "git commit -F msg", "[main 1111111] "+commit.Subject)}, "0 subject"},
		"no message in sight":        {[]transcript.Event{ran(100, "omp commit", "Commit created.")}, "0 trailer"},
		"hash beats subject":         {[]transcript.Event{ran(100, quoted, ""), ran(200, "git commit --amend --no-edit", announced)}, "1 hash"},
		"the later of two":           {[]transcript.Event{ran(100, quoted, ""), ran(200, quoted+" --amend", "")}, "1 subject"},
		"original beats copy":        {[]transcript.Event{with(ran(100, quoted, ""), copied), ran(100, quoted, "")}, "1 subject"},
		"two copies are one call":    {[]transcript.Event{with(ran(100, quoted, ""), copied), with(ran(100, quoted, ""), copied)}, "0 subject"},
		"no result yet":              {[]transcript.Event{with(ran(90, quoted+" && git push", ""), func(e *transcript.Event) { e.EndTime = 0 })}, "0 subject"},
		"a tie":                      {[]transcript.Event{ran(100, quoted, ""), ran(100, quoted, "")}, ""},
		"another second":             {[]transcript.Event{ran(99, quoted, ""), ran(101, quoted, "")}, ""},
		"logged late":                {[]transcript.Event{with(ran(101, quoted, ""), loggedLate)}, "0 subject"},
		"an amend logged late":       {[]transcript.Event{with(ran(201, "git commit --amend", announced), loggedLate)}, "0 hash"},
		"in time beats logged late":  {[]transcript.Event{ran(100, "omp commit", ""), with(ran(101, quoted, commit.SHA), loggedLate)}, "0 trailer"},
		"a whole second late":        {[]transcript.Event{with(ran(102, quoted, ""), loggedLate)}, ""},
		"announced by another clock": {[]transcript.Event{ran(320, quoted, announced)}, "0 hash"},
		"announced much later":       {[]transcript.Event{ran(400, quoted, announced)}, ""},
		"only printed":               {[]transcript.Event{ran(200, "git log -1", announced)}, ""},
		"printed after its own":      {[]transcript.Event{ran(200, "git commit -qm other && git log --oneline", "1111111 other\n3f9c2ab x")}, ""},
		"a longer subject":           {[]transcript.Event{ran(100, `git commit -m "Don't round \"tax\" for \$1 or \$2"`, "")}, ""},
		"a replay":                   {[]transcript.Event{ran(200, "git cherry-pick side", announced)}, ""},
		"printed by its own rebase":  {[]transcript.Event{ran(200, "git commit -qF msg && git rebase main && git log", "3f9c2ab")}, ""},
		"picked after its own":       {[]transcript.Event{ran(200, "git commit -m a && git cherry-pick b", "[main 1111111] a\n"+announced)}, ""},
		"a dry run":                  {[]transcript.Event{ran(100, quoted+" --dry-run", "")}, ""},
		"refused":                    {[]transcript.Event{with(ran(100, quoted, ""), func(e *transcript.Event) { e.Refused = true })}, ""},
		"a fast-forward":             {[]transcript.Event{ran(200, "git pull", "Updating 1111111..3f9c2ab")}, ""},
		"plumbing with that name":    {[]transcript.Event{ran(200, "git commit-graph write; git log", "3f9c2ab")}, ""},
		"a script for a shell":       {[]transcript.Event{ran(200, `A="b c" bash -lc 'cd x && git commit -F msg'`, announced)}, "0 hash"},
		"a string in a program":      {[]transcript.Event{ran(200, `await tools.exec({cmd: "git add . && git commit -F msg"})`, announced)}, "0 hash"},
		"after quoted text":          {[]transcript.Event{ran(200, `echo "it's #1" > f; out="$(git commit -F msg)"`, announced)}, "0 hash"},
		"the subject as other text":  {[]transcript.Event{ran(100, "git commit -m other && echo "+quoted[len("git commit -qm "):], "[main 1111111] other")}, ""},
		"nothing to commit":          {[]transcript.Event{ran(100, quoted+"; git log -1", "On branch main\nnothing to commit\n3f9c2ab")}, ""},
		"a status afterwards":        {[]transcript.Event{ran(100, quoted+"; git status", "On branch main\nnothing to commit")}, "0 subject"},
		"a comment":                  {[]transcript.Event{ran(200, "git log # before git commit\necho now git commit it", "3f9c2ab")}, ""},
		"a search for that phrase":   {[]transcript.Event{ran(200, `git log --grep "git commit"; echo 'git commit'`, "3f9c2ab")}, ""},
	} {
		var sessions []*activity.Outline
		for i, call := range c.calls {
			sessions = append(sessions, sessionWith(fmt.Sprint(i), call))
		}
		got := ""
		if maker, found := madeBy(commit, sessions, func(candidate) bool { return true }); found {
			got = maker.Session.ID + " " + string(maker.proof)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestASubjectOfOneWord(t *testing.T) {
	for command, want := range map[string]bool{"git commit -qam test;": true, "git commit --message=test": true, "git commit -qm other && npm test": false} {
		if slices.Contains(sessionWith("s", ran(1, command, "")).Commits[0].Subjects, "test") != want {
			t.Errorf("%s: want %v", command, want)
		}
	}
}

func FuzzCommand(f *testing.F) {
	f.Add(`cd x && sh -c 'go test ./... && git commit -m "a b"'`, "[main 1234567] a b")
	f.Fuzz(func(t *testing.T, command, output string) {
		session := sessionWith("s", ran(1, command, output))
		commit := git.Commit{SHA: "1234567", Subject: "a b", AuthorTime: time.Unix(182, 0), CommitTime: time.Unix(182, 0)}
		if _, found := madeBy(commit, []*activity.Outline{session}, func(candidate) bool { return true }); found {
			t.Fatal("a call made a commit outside its span")
		}
	})
}

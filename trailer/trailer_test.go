package trailer_test

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/internal/testenv"
	"provenance/trailer"
)

const scissors = " ------------------------ >8 ------------------------\n"

var (
	first  = trailer.Session{Agent: "omp", ID: "01a2ae1d-6404-76c4-9a27-6ffddc70e8a0"}
	second = trailer.Session{Agent: "claude-code", ID: "46214c48-3927-43e9-8dd6-281f66e3ecba"}
	agents = []string{"omp", "claude-code"}
)

// In these messages @ stands for the first session's line.
var placements = []struct{ message, want string }{
	{"subject", "subject\n\n@\n"},
	{"fix: thing\n", "fix: thing\n\n@\n"},
	{"s\r\n\r\nbody\r\n", "s\r\n\r\nbody\r\n\r\n@\r\n"},
	{"s\n\nCo-authored-by: Dev\n\n", "s\n\nCo-authored-by: Dev\n@\n\n"},
	{"s\n\nhttp://example.com\n", "s\n\nhttp://example.com\n\n@\n"},
	{"s\n\ncaf\xe9\n---\nmore\n", "s\n\ncaf\xe9\n---\nmore\n\n@\n"},
	{"s\n# note\n#" + scissors + "diff\n", "s\n\n@\n# note\n#" + scissors + "diff\n"},
	{"s\n\n    @\n", "s\n\n    @\n\n@\n"},
	{"s\n\n@\nAcked-by: Dev\n", "s\n\n@\nAcked-by: Dev\n"},
	{"", ""},
	{"\n# note\n\nSigned-off-by: Dev\n", "\n# note\n\nSigned-off-by: Dev\n"},
}

func TestAdd(t *testing.T) {
	for _, test := range placements {
		message := strings.ReplaceAll(test.message, "@", first.String())
		want := strings.ReplaceAll(test.want, "@", first.String())
		got := trailer.Add([]byte(message), []trailer.Session{first, first}, trailer.Comments{Stripped: true})
		if string(got) != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestFind(t *testing.T) {
	message := "Squash (#1)\r\n\r\n* " + strings.ToUpper(first.String()) + "\r\n    " + second.String() + "\r\n" +
		"see " + first.String() + "0\r\nOmp-Session: ../x\r\nOther-Session: " + first.ID + "\r\n\r\n" + second.String()
	want := []trailer.Mention{{Session: second, Final: true}, {Session: first}}
	if got := trailer.Find([]byte(message), agents); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var pieces = []string{
	"", "", "", " ", "subject", "fix: thing", "some prose here", "  indented", "caf\xe9", "---", "Fixes #1",
	"BREAKING CHANGE: x", "http://example.com", "Acked-by: Dev", "Key : value",
	"Signed-off-by: Dev <dev@example.com>", "(cherry picked from commit abc)",
	"# note", "#1 issue", "; note", "#" + strings.TrimSuffix(scissors, "\n"), first.String(), "    " + first.String(),
}

func randomMessage(random *rand.Rand) []byte {
	lines := make([]string, 1+random.IntN(8))
	for i := range lines {
		lines[i] = pieces[random.IntN(len(pieces))]
	}
	newline := []string{"\n", "\n", "\r\n"}[random.IntN(3)]
	return []byte(strings.Join(lines, newline) + newline[:len(newline)*random.IntN(2)])
}

// Whatever the message, git reads ours among the commit's trailers, and still reads its own.
func TestGitReadsWhatIsAdded(t *testing.T) {
	repo := testenv.Isolate(t)
	testenv.Git(t, repo, "init")
	random := rand.New(rand.NewPCG(1, 2))
	file := filepath.Join(repo, "message")

	rounds := 150
	if testing.Short() {
		rounds = 15
	}

	for range rounds {
		message := randomMessage(random)
		comments := trailer.Comments{Prefix: []string{"#", "#", ";"}[random.IntN(3)], Stripped: random.IntN(2) == 0}
		if trailer.Text(message, comments) == "" {
			continue
		}

		cleanup := []string{"whitespace", "verbatim"}[random.IntN(2)]
		if comments.Stripped {
			cleanup = "strip"
		}

		commit := func(message []byte) (subject string, trailers []string) {
			testenv.WriteFile(t, file, string(message))
			setting := "core.commentChar=" + comments.Prefix
			// -v makes git cut at the scissors.
			testenv.Git(t, repo, "-c", setting, "commit", "-v", "--allow-empty", "--cleanup="+cleanup, "-F", file)
			logged := testenv.Git(t, repo, "-c", setting, "log", "-1", "--format=%s%x00%(trailers:only,unfold)")
			subject, block, _ := strings.Cut(logged, "\x00")
			return subject, strings.Split(block, "\n")
		}

		stamped := trailer.Add(message, []trailer.Session{first, second}, comments)
		wantSubject, own := commit(message)
		subject, trailers := commit(stamped)

		for _, want := range append(own, first.String(), second.String()) {
			// Old versions of git take a URL for a trailer.
			lostOne := want != "" && !slices.Contains(trailers, want) && !bytes.Contains(message, []byte("://"))
			if lostOne || !slices.Contains(trailers, second.String()) {
				t.Errorf("%q with %+v, %s: git reads %q, without %q", stamped, comments, cleanup, trailers, want)
			}
		}
		if subject != wantSubject {
			t.Errorf("%q with %+v, %s: the subject is %q, was %q", stamped, comments, cleanup, subject, wantSubject)
		}
	}
}

func FuzzAdd(f *testing.F) {
	for _, test := range placements {
		f.Add([]byte(strings.ReplaceAll(test.message, "@", first.String())), true)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 50 {
		f.Add(randomMessage(random), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, message []byte, stripped bool) {
		sessions, comments := []trailer.Session{first, second}, trailer.Comments{Stripped: stripped}
		stamped := trailer.Add(message, sessions, comments)
		if again := trailer.Add(stamped, sessions, comments); !bytes.Equal(again, stamped) {
			t.Fatalf("adding twice changes %q to %q", stamped, again)
		}
		if trailer.Text(message, comments) == "" {
			if !bytes.Equal(stamped, message) {
				t.Fatalf("the empty %q became %q", message, stamped)
			}
			return
		}
		at := 0
		for at < len(message) && message[at] == stamped[at] {
			at++
		}
		if !bytes.HasSuffix(stamped, message[at:]) {
			t.Fatalf("%q is not %q with one insertion", stamped, message)
		}
		found := trailer.Find(stamped, agents)
		for _, session := range sessions {
			if !slices.ContainsFunc(found, func(mention trailer.Mention) bool { return mention.Session == session }) {
				t.Fatalf("%v is not found in %q", session, stamped)
			}
		}
	})
}

func TestRestore(t *testing.T) {
	for edited, want := range map[string]string{
		"s\n":             "s\n\n@\n",
		"s\n\n@\n":        "s\n\n@\n",
		"s\n\n@\nprose\n": "s\n\nprose\n\n@\n",
		"\n@\n":           "\n",
		"template\n\n@\n": "template\n\n",
	} {
		message := []byte(strings.ReplaceAll(edited, "@", first.String()))
		got := trailer.Restore(message, []trailer.Session{first}, trailer.Comments{}, "template\n")
		if string(got) != strings.ReplaceAll(want, "@", first.String()) {
			t.Errorf("%q became %q, want %q", edited, got, want)
		}
	}
}

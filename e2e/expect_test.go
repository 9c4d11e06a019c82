//go:build e2e

package e2e

import (
	"encoding/json"
	"slices"
	"strings"

	"provenance/transcript"
)

// listed is a session, as the commands print it.
type listed struct{ ID string }

// link is one of a commit's sessions in `show --json`.
type link struct {
	ID, Link, Status string
	Root             listed
	Children         []listed
	MadeBy           struct {
		SessionID string
		Seq       int64
	}
	Lines     int
	Requests  []struct{ Text string }
	Checks    []struct{ Command, Outcome string }
	Unchecked []string
}

func decode[T any](s *sandbox, text string) (value T) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		s.t.Fatalf("%v:\n%s", err, text)
	}
	return value
}

// find returns the hash of the commit with a subject.
func (s *sandbox) find(subject string) string {
	s.t.Helper()
	log := s.run("git", "log", "--format=%H %s")
	for line := range strings.Lines(log) {
		if hash, got, _ := strings.Cut(strings.TrimSpace(line), " "); got == subject {
			return hash
		}
	}
	s.t.Fatalf("no commit %q in:\n%s", subject, log)
	return ""
}

// show returns what the command links a commit to.
func (s *sandbox) show(subject string) []link {
	s.t.Helper()
	type report struct{ Commits []struct{ Sessions []link } }
	return decode[report](s, s.run("provenance", "show", "--json", s.find(subject))).Commits[0].Sessions
}

// list returns the ids that `sessions` gives.
func (s *sandbox) list(flags ...string) (ids []string) {
	s.t.Helper()
	for _, session := range decode[struct{ Data []listed }](s, s.run("provenance", append([]string{"sessions", "--json"}, flags...)...)).Data {
		ids = append(ids, session.ID)
	}
	return ids
}

func (s *sandbox) events(id string) (events []transcript.Event) {
	s.t.Helper()
	for line := range strings.Lines(s.run("provenance", "transcript", "--json", id)) {
		events = append(events, decode[transcript.Event](s, line))
	}
	return events
}

// wantTrailers checks, with git's own parser, that a commit names these sessions and nothing else.
func (s *sandbox) wantTrailers(subject string, sessions ...session) {
	s.t.Helper()
	var want []string
	for _, session := range sessions {
		if session.agent.key != "" {
			want = append(want, session.agent.key+": "+session.id)
		}
	}
	trailers := s.run("git", "log", "-1", "--format=%(trailers:only)", s.find(subject))
	got := strings.FieldsFunc(trailers, func(r rune) bool { return r == '\n' })
	got = slices.DeleteFunc(got, func(line string) bool { return line == qwensCredit })
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		s.t.Errorf("%q has the trailers %q, want %q", subject, got, want)
	}
}

// wantMadeBy checks that a commit names root alone, and that `show` leads to the call that made
// it. The prompts are those of the subagents on the way down from the root to that call.
func (s *sandbox) wantMadeBy(subject string, root session, prompts ...string) {
	s.t.Helper()
	s.wantTrailers(subject, root)
	wantLink := "trailer"
	if root.agent.key == "" {
		wantLink = "evidence"
	}

	links := s.show(subject)
	if len(links) != 1 || links[0].Root.ID != root.id || links[0].Link != wantLink || links[0].Status != "resolved" {
		s.t.Errorf("%q: show gives %+v, want %s resolved by %s", subject, links, root.id, wantLink)
		return
	}
	maker, madeBy := root.id, links[0].MadeBy
	for _, prompt := range prompts {
		maker = s.childAsked(maker, prompt)
	}
	if madeBy.SessionID != maker {
		s.t.Errorf("%q was made by %q, want %s", subject, madeBy.SessionID, maker)
		return
	}
	if !slices.ContainsFunc(s.events(maker), func(e transcript.Event) bool {
		return e.Seq == madeBy.Seq && strings.Contains(e.Command, subject)
	}) {
		s.t.Errorf("%q: step %d of %s is not the call that made it", subject, madeBy.Seq, maker)
	}
}

// childAsked returns the direct child of a session that was given a prompt.
func (s *sandbox) childAsked(parent, prompt string) string {
	s.t.Helper()
	children := s.list("--parent", parent)
	for _, child := range children {
		if slices.ContainsFunc(s.events(child), func(e transcript.Event) bool {
			return e.Kind == transcript.Prompt && strings.Contains(e.Text, prompt)
		}) {
			return child
		}
	}
	s.t.Fatalf("none of the children of %s, %q, was asked %q", parent, children, prompt)
	return ""
}

func (s *sandbox) wantRootCount(count int) {
	s.t.Helper()
	if roots := s.list("--roots"); len(roots) != count {
		s.t.Errorf("the roots are %+v, want %d", roots, count)
	}
}

// Package agenttest holds what the tests of every agent check in the same way.
package agenttest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"provenance/sessionstore"
	"provenance/trailer"
	"provenance/transcript"
)

// Session is what a source gives for one entry.
type Session struct {
	sessionstore.Record
	Locator string
	Events  []transcript.Event
}

// ReadAll scans a source and reads every session, by id. Any error fails the test.
func ReadAll(t testing.TB, source sessionstore.Source) map[string]Session {
	t.Helper()
	sessions := map[string]Session{}
	for entry, err := range source.Scan(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}

		session, err := Read(t, source, entry.Locator)
		if errors.Is(err, sessionstore.ErrNotSession) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}

		if _, twice := sessions[session.ID]; twice {
			t.Fatalf("%s came twice", session.ID)
		}
		sessions[session.ID] = session
	}
	return sessions
}

// Read reads one session, and fails the test if it breaks a rule that holds for any input at all.
func Read(t testing.TB, source sessionstore.Source, locator string) (Session, error) {
	t.Helper()
	record, loadErr := source.Load(t.Context(), locator)
	for _, id := range []string{record.ID, record.RootID} {
		if canonical, ok := trailer.ParseID(id); loadErr == nil && (!ok || canonical != id) {
			t.Fatalf("%s: the id %q is not well formed", locator, id)
		}
	}

	kinds := []transcript.Kind{transcript.Prompt, transcript.Reply, transcript.Tool, transcript.Note}
	session := Session{Record: record, Locator: locator}
	var previous int64
	for event, err := range source.Events(t.Context(), locator) {
		if err != nil {
			return session, errors.Join(loadErr, err)
		}
		if event.Seq <= previous {
			t.Fatalf("%s: seq %d follows %d", locator, event.Seq, previous)
		}
		if !slices.Contains(kinds, event.Kind) {
			t.Fatalf("%s: seq %d has the kind %q", locator, event.Seq, event.Kind)
		}

		session.Events = append(session.Events, event)
		previous = event.Seq
	}
	return session, loadErr
}

// Outline gives one line for each event, with the fields that are set, but for its times, model and usage.
func Outline(events []transcript.Event) string {
	var out strings.Builder
	for _, e := range events {
		fmt.Fprintf(&out, "%d %s", e.Seq, strings.TrimSpace(string(e.Kind)+" "+e.Tool))
		field := func(isSet bool, format string, args ...any) {
			if isSet {
				fmt.Fprintf(&out, " "+format, args...)
			}
		}

		field(e.Text != "", "%q", e.Text)
		field(e.Reasoning != "", "thinking %q", e.Reasoning)
		field(e.Shell != "", "(%s)", e.Shell)
		field(e.Command != "", "$ %s in %s", e.Command, e.Directory)
		field(e.Input != "", "%s", e.Input)
		field(e.Reads != nil, "reads %s", e.Reads)
		field(e.Edits != nil, "edits %s", outlineEdits(e.Edits))
		field(e.Output != "", "-> %q", e.Output)
		field(e.Failed, "failed")
		field(e.ExitCode != 0, "%d", e.ExitCode)
		field(e.Refused, "refused")
		field(e.Unstarted, "unstarted")
		field(e.Unknown, "unknown")
		field(e.ExitUnknown, "exit unknown")
		field(e.Repeats != nil, "repeats %s", e.Repeats)
		field(e.Running(), "running")
		field(e.Copied, "copied")
		out.WriteString("\n")
	}
	return out.String()
}

// outlineEdits gives each edit's path and texts, and then whatever sets it apart from a plain replacement.
func outlineEdits(edits []transcript.Edit) []string {
	var outlines []string
	for _, edit := range edits {
		text := fmt.Sprintf("%q %q %q", edit.Path, edit.Old, edit.New)
		if edit.Op != transcript.Replace {
			text += strings.TrimRight(" "+string(edit.Op)+" "+edit.To, " ")
		}
		if edit.All {
			text += " all"
		}
		if edit.Line != 0 {
			text += fmt.Sprint(" at ", edit.Line)
		}
		if edit.Cut {
			text += " cut"
		}
		outlines = append(outlines, "{"+text+"}")
	}
	return outlines
}

// WantOutline compares the [Outline] of events with want, whose lines may be indented.
func WantOutline(t testing.TB, events []transcript.Event, want string) {
	t.Helper()
	want = strings.ReplaceAll(strings.TrimSpace(want), "\t", "")
	if got := strings.TrimSpace(Outline(events)); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// Usage sums the usage of events.
func Usage(events []transcript.Event) (sum transcript.Usage) {
	for _, event := range events {
		sum = sum.Add(event.Usage)
	}
	return sum
}

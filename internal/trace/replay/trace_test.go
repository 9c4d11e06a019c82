package replay

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"provenance/internal/git"
	"provenance/internal/parse/patch"
	"provenance/internal/session/activity"
	"provenance/internal/testenv"
	"provenance/sessionstore"
	"provenance/transcript"
)

const (
	round = "total = roundHalfUp(cents * rate)\n"
	add   = "invoice.lines.append(line_with_tax)\n"
	note  = "# The invoice service rounds each line.\n"
)

func replaces(before, after string) transcript.Event {
	return transcript.Event{Edits: []transcript.Edit{{Path: "tax.py", Op: transcript.Replace, Old: before, New: after}}}
}

func writes(content string) transcript.Event {
	return transcript.Event{Edits: []transcript.Edit{{Path: "tax.py", Op: transcript.Write, New: content}}}
}

func runs(command string) transcript.Event { return transcript.Event{Command: command} }

// trace follows a commit's change to tax.py through a session's events, which are numbered from 1.
func trace(before, after string, events ...transcript.Event) Result {
	session := sessionstore.Session{ID: "s", RootID: "s", Location: sessionstore.Location{Directory: "/shop"}}
	recorder := activity.NewRecorder(session, activity.Rules{})
	for i, event := range events {
		event.Kind, event.Directory = transcript.Tool, "/shop"
		event.Seq, event.Time, event.EndTime = int64(i+1), int64(i+1), int64(i+1)
		recorder.Add(event)
	}

	file := git.FileDiff{Before: before, After: after}
	for i, earlier := range patch.Match(linesOf(before), linesOf(after)) {
		if earlier < 0 {
			file.Added = append(file.Added, i+1)
		}
	}

	var edits []*activity.Edit
	for i := range recorder.Edits {
		edits = append(edits, &recorder.Edits[i])
	}
	return new(Replayer).Trace(file, edits)
}

// outline gives LINE:STEP for each traced line.
func outline(result Result) string {
	var pairs []string
	for _, line := range result.Added {
		pairs = append(pairs, fmt.Sprintf("%d:%d", line.Number, line.Edit.Seq))
	}
	return strings.Join(pairs, " ")
}

func TestTrace(t *testing.T) {
	type events = []transcript.Event
	failed, everywhere := writes(round), replaces("rate", "vat")
	failed.Failed, everywhere.Edits[0].All = true, true

	for name, c := range map[string]struct {
		before, after string
		events        events
		want          string
	}{
		"a new file":                 {"", "x\n" + round, events{writes("x\n" + round)}, "1:1 2:1"},
		"the last to change a line":  {"a\n", "a\n" + note + round, events{replaces("a\n", "a\n"+note+"total = 0\n"), replaces("0", "roundHalfUp(cents * rate)")}, "2:1 3:2"},
		"not who wrote it out again": {"", round + add, events{writes(round), writes(round + add)}, "1:1 2:2"},
		"not who only indented it":   {"", "if due:\n  " + round, events{writes(round), replaces(round, "if due:\n  "+round)}, "1:2 2:1"},
		"each of two like lines":     {"a\nb\n", "a\n" + round + "b\n" + round, events{replaces("b\n", "b\n"+round), replaces("a\n", "a\n"+round)}, "2:2 4:1"},
		"a few characters":           {"limit = 20\n", "limit = 21\nother = 21\n", events{replaces("20", "21")}, "1:1"},
		"everywhere":                 {"a(rate)\nb(rate)\n", "a(vat)\nb(vat)\nc(vat)\n", events{everywhere}, "1:1 2:1"},
		"line ends of Windows":       {"a\r\n", strings.ReplaceAll("a\n"+round, "\n", "\r\n"), events{replaces("a\n", "a\n"+round)}, "2:1"},

		"after a formatter":    {"", "x = 1\nlabel = \"the total with tax\"\n", events{writes("x=1\nlabel='the total with tax';\n")}, "1:1 2:1"},
		"after wrapping":       {"", "send(\n  invoice.total_with_tax,\n)\n", events{writes("send(invoice.total_with_tax)\n")}, "2:1"},
		"not a line cut short": {"", "allowed = user.is_admin\n", events{writes("allowed = user.is_admin and not user.is_suspended\n")}, ""},
		"not one made longer":  {"a = 1\n", "a = roundHalfUp(x) + by_hand\n", events{replaces("1", "roundHalfUp(x)")}, ""},
		"beside a person":      {"a\n", "a\n" + round + note + add, events{replaces("a\n", "a\n"+round+add)}, "2:1 4:1"},

		"a here-document": {"", round, events{runs("cd sub && cat >../tax.py <<'EOF'\n" + round + "EOF")}, "1:1"},
		"appended":        {"a\n", "a\n" + note, events{runs("echo '" + strings.TrimSpace(note) + "' >>tax.py")}, "2:1"},
		"sed":             {"f(20, x)\n", "f(x, 20)\n", events{runs(`sed -i '' 's/f(\([0-9]*\), x)/f(x, \1)/' tax.py`)}, "1:1"},
		"sed on many":     {"old(1)\n", "new(1)\nnew(2)\n", events{runs(`git ls-files | xargs sed -Ei 's|old\(|new(|g'`)}, "1:1"},
		"perl":            {"limit = 20\n", "limit = 20_000\n", events{runs(`perl -pi -e 's/(\d+)/$1_000/' *.py`)}, "1:1"},
		"git apply":       {"a\n", "a\n" + round, events{runs("git apply <<'EOF'\n--- a/tax.py\n+++ b/tax.py\n@@ -1 +1,2 @@\n a\n+" + round + "EOF")}, "2:1"},
		"a script":        {"a\n", "a\n" + round, events{runs("python3 - <<'EOF'\nopen('tax.py', 'a').write('" + strings.TrimSpace(round) + "')\nEOF")}, "2:1"},

		"not a failed edit":         {"", round, events{failed}, ""},
		"not one that was undone":   {"a\n", "a\n" + round, events{replaces("a\n", "a\n"+round), replaces("a\n"+round, "a\nb = nothing\n")}, ""},
		"not one that was removed":  {"a\n", "a\n" + round, events{replaces("a\n", "a\n"+round), replaces(round, "")}, ""},
		"not one written over":      {"", round, events{writes(round), writes(add)}, ""},
		"not a copy of its old one": {round, round + "b\n" + round, events{replaces("total = 0\n", round)}, ""},
		"not a search":              {"", round, events{runs("grep '" + strings.TrimSpace(round) + "' tax.py")}, ""},
	} {
		if got := outline(trace(c.before, c.after, c.events...)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// However the edits overlap, each line goes to the one that put it there.
func TestReplayAgreesWithTheEditsThemselves(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		lines := []string{"first line 0\n", "last line 0\n"}
		before := strings.Join(lines, "")

		var events []transcript.Event
		for step := range rapid.IntRange(1, 8).Draw(t, "edits") {
			from := rapid.IntRange(1, len(lines)-1).Draw(t, "from")
			to := rapid.IntRange(from, len(lines)-1).Draw(t, "to")
			var fresh []string
			for i := range rapid.IntRange(0, 3).Draw(t, "lines") {
				fresh = append(fresh, fmt.Sprintf("line %d of step %d\n", i, step+1))
			}

			events = append(events, replaces(strings.Join(lines[from-1:to], ""), lines[from-1]+strings.Join(fresh, "")))
			lines = slices.Replace(lines, from, to, fresh...)
		}

		result := trace(before, strings.Join(lines, ""), events...)
		if len(result.Added) != len(lines)-2 {
			t.Fatalf("%q: only %s are traced", lines, outline(result))
		}
		for _, line := range result.Added {
			if !strings.HasSuffix(line.Text, fmt.Sprint(" step ", line.Edit.Seq)) {
				t.Fatalf("%q went to step %d", line.Text, line.Edit.Seq)
			}
		}
	})
}

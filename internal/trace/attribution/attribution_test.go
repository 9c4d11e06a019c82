package attribution

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"provenance/internal/session/activity"
	"provenance/internal/testenv/sessiontest"
	"provenance/transcript"
)

const (
	hour = time.Hour
	day  = 24 * hour

	first = "def compute_invoice_totals(invoice):\n"
	last  = "return invoice.with_rounded_totals()\n"
)

// Each case is a rule of docs/internals/tracing.md. One session ran, and one commit changed tax.py.
func TestWhichLinesASessionGets(t *testing.T) {
	type events = []transcript.Event
	adds := func(age time.Duration, text string) transcript.Event {
		return replaces(age, "tax.py", first, first+text)
	}
	says := func(age time.Duration) transcript.Event {
		return transcript.Event{Kind: transcript.Reply, Time: written.Add(-age).UnixMilli(), Text: "Done."}
	}
	runs := func(command string) transcript.Event {
		at := written.Add(-time.Minute).UnixMilli()
		return transcript.Event{Kind: transcript.Tool, Time: at, EndTime: at, Command: command}
	}
	isNamed := func(q *Question) { q.Linked = map[string]activity.Step{sessiontest.ID(1): EndOf(written)} }

	one, two, three, twenty := code("new", 1), code("new", 2), code("new", 3), code("new", 20)
	byHand := code("person", 200)
	imports := "from shop.tax import rounding\nfrom shop.tax import rates\nfrom shop.cart import lines\n"
	failed := adds(hour, three)
	failed.Failed = true
	ofAnotherProject := replaces(hour, "cart.py", code("theirs", 1), code("changed", 1))

	for rule, c := range map[string]struct {
		// before and after stand between the first and the last line of tax.py.
		before, after string
		events        events
		where         func(*testing.T, string) string
		// rewritten is how long after it was written the commit was amended or rebased.
		rewritten      time.Duration
		question       func(*Question)
		added, removed int
	}{
		"three distinctive lines link a session":       {after: three + byHand, events: events{adds(hour, three)}, added: 3},
		"two in a large commit do not":                 {after: two + byHand, events: events{adds(hour, two)}},
		"one does if it is a third of the commit":      {after: one + code("person", 2), events: events{adds(hour, one)}, added: 1},
		"after a day, three are too few":               {after: three + byHand, events: events{adds(2*day, three)}},
		"after a day, twenty are enough":               {after: twenty + byHand, events: events{adds(2*day, twenty)}, added: 20},
		"after a week, none is":                        {after: twenty, events: events{adds(8*day, twenty)}},
		"nor if the session went on":                   {after: twenty, events: events{adds(8*day, twenty), says(hour)}},
		"removed lines count like added ones":          {before: three, events: events{replaces(hour, "tax.py", first+three, first)}, removed: 3},
		"a line that the file had proves nothing":      {before: last + three, after: three + last + three, events: events{adds(hour, three)}},
		"boilerplate proves nothing":                   {after: imports, events: events{adds(hour, imports)}},
		"a failed edit proves nothing":                 {after: three, events: events{failed}},
		"an edit that was undone proves nothing":       {after: three, events: events{adds(hour, three), replaces(time.Minute, "tax.py", three, "")}},
		"an edit of another file proves nothing":       {after: three, events: events{writes(hour, "cart.py", three)}},
		"an edit follows its file through a move":      {after: three, events: events{writes(hour, "draft.py", first+three+last), runs("mv draft.py tax.py")}, added: 3},
		"a named session needs no more than one line":  {after: one + byHand, events: events{adds(hour, one)}, question: isNamed, added: 1},
		"a named session's edit may be of any age":     {after: one, events: events{adds(30*day, one)}, question: isNamed, added: 1},
		"only a search considers an unnamed session":   {after: three, events: events{adds(hour, three)}, question: func(q *Question) { q.IsSearch = false }},
		"a stale copy lends nothing":                   {after: three, events: events{adds(hour, three)}, question: func(q *Question) { q.Excluded = []string{sessiontest.ID(1)} }},
		"an edit after the commit proves nothing":      {after: three, events: events{adds(-hour, three)}},
		"one before an amend counts if it is exact":    {after: three, events: events{adds(-hour, three)}, rewritten: day, added: 3},
		"but not if a formatter has changed it":        {after: three, events: events{adds(-hour, strings.ReplaceAll(three, " * ", "*"))}, rewritten: day},
		"which does no harm to an edit in time":        {after: three, events: events{adds(hour, strings.ReplaceAll(three, " * ", "*"))}, added: 3},
		"nor does a later write of the whole file":     {after: three, events: events{writes(-hour, "tax.py", first+three+last)}, rewritten: day},
		"a clone that shares history counts":           {after: three, events: events{adds(hour, three)}, where: inClone, added: 3},
		"an unrelated repository never does":           {after: three, events: events{adds(hour, three)}, where: inUnrelated},
		"nor does a directory that is no checkout":     {after: three, events: events{adds(hour, three)}, where: inPlainDirectory},
		"a directory that is gone counts if edits fit": {after: three, events: events{adds(hour, three)}, where: gone, added: 3},
		"they do not if the parent lacks the old text": {after: three, events: events{replaces(hour, "tax.py", code("theirs", 1), three)}, where: gone},
		"nor if as many other files contradict them":   {after: three, events: events{adds(hour, three), ofAnotherProject}, where: gone},
	} {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			before := files{"tax.py": first + c.before + last, "cart.py": code("cart", 3)}
			dir := newRepository(t, before, files{"tax.py": first + c.after + last}, written.Add(c.rewritten))
			if c.where == nil {
				c.where = here
			}

			got := attribute(t, dir, "", sessiontest.Source{sessionIn(c.where(t, dir), 1, c.events...)}, c.question)
			if writer := got.Writer(sessiontest.ID(1)); writer.Added != c.added || writer.Removed != c.removed {
				t.Errorf("it has %d added and %d removed lines, want %d and %d", writer.Added, writer.Removed, c.added, c.removed)
			}
		})
	}
}

func TestTheCacheFollowsATranscriptThatChanges(t *testing.T) {
	tax, cart := code("tax", 3), code("cart", 4)
	dir := newRepository(t, files{"README": "shop\n"}, files{"tax.py": tax, "cart.py": cart}, written)
	cache := t.TempDir()

	for _, c := range []struct {
		change string
		events []transcript.Event
		want   int
	}{
		{"it is first read", []transcript.Event{writes(hour, "tax.py", tax)}, 3},
		{"it gains an edit", []transcript.Event{writes(hour, "tax.py", tax), writes(time.Minute, "cart.py", cart)}, 7},
		{"an edit's text changes", []transcript.Event{writes(hour, "tax.py", "pass\n"), writes(time.Minute, "cart.py", cart)}, 4},
		{"it loses its edits", nil, 0},
	} {
		got := attribute(t, dir, cache, sessiontest.Source{sessionIn(dir, 1, c.events...)}, nil)
		if added := got.Writer(sessiontest.ID(1)).Added; added != c.want {
			t.Errorf("when %s, the session has %d lines, want %d", c.change, added, c.want)
		}
	}
}

// generateWork has three sessions and a person take turns at two files. Each line names the session and the step that wrote it.
func generateWork(seed uint64) (after files, events [3][]transcript.Event) {
	random := rand.New(rand.NewPCG(seed, 0))
	blocks := map[string][]string{"tax.py": {first}, "cart.py": {first}}

	for turn := range 12 {
		name := []string{"tax.py", "cart.py"}[random.IntN(2)]
		at := 1 + random.IntN(len(blocks[name]))
		end := min(at+random.IntN(2), len(blocks[name])) // it may replace a block
		old := strings.Join(blocks[name][at-1:end], "")

		text := code(fmt.Sprint("person", turn), 3)
		if who := random.IntN(len(events) + 1); who < len(events) {
			text = code(fmt.Sprintf("session%d_step%d", who, len(events[who])+1), 3+random.IntN(3))
			events[who] = append(events[who], replaces(hour-time.Duration(turn)*time.Minute, name, old, blocks[name][at-1]+text))
		}
		blocks[name] = slices.Replace(blocks[name], at, end, text)
	}
	return files{"tax.py": strings.Join(blocks["tax.py"], ""), "cart.py": strings.Join(blocks["cart.py"], "")}, events
}

func TestPropertiesOfAnAttribution(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			after, events := generateWork(seed)
			dir := newRepository(t, files{"tax.py": first, "cart.py": first}, after, written)

			var sessions, grown sessiontest.Source
			for who, own := range events {
				sessions = append(sessions, sessionIn(dir, who, own...))
				grown = append(grown, sessionIn(dir, who, append(slices.Clip(own), writes(-hour, "tax.py", after["tax.py"]))...))
			}
			reversed := slices.Clone(sessions)
			slices.Reverse(reversed)

			cache := t.TempDir()
			got := attribute(t, dir, cache, sessions, nil)
			expectEachLineWithItsEdit(t, got, after)

			for rule, other := range map[string]*Attribution{
				"the cache changes no answer":                    attribute(t, dir, cache, sessions, nil),
				"the order of the sessions does not matter":      attribute(t, dir, "", reversed, nil),
				"what they do after the commit is of no account": attribute(t, dir, "", grown, nil),
			} {
				if !reflect.DeepEqual(got, other) {
					t.Errorf("%s:\n%+v\n%+v", rule, got, other)
				}
			}
		})
	}
}

func expectEachLineWithItsEdit(t *testing.T, got *Attribution, after files) {
	counts := map[string]int{}
	hasPersons := false
	for name, content := range after {
		for i, line := range slices.Collect(strings.Lines(content)) {
			var who int
			var want Edit
			if _, err := fmt.Sscanf(strings.ReplaceAll(line, "_", " "), "session%d step%d", &who, &want.Seq); err == nil {
				want.SessionID = sessiontest.ID(who)
				counts[want.SessionID]++
			}
			hasPersons = hasPersons || strings.HasPrefix(line, "person")

			if edit := cmp.Or(got.AddedBy(name, i+1), &Edit{}); edit.SessionID != want.SessionID || edit.Seq != want.Seq {
				t.Errorf("a line goes to the edit that wrote it, and a person's to none: %q has %+v", line, edit)
			}
		}
	}

	for _, writer := range got.Writers {
		if writer.Added != counts[writer.RootID] {
			t.Errorf("a writer counts its lines: %+v has %d", writer, counts[writer.RootID])
		}
	}
	if !slices.IsSortedFunc(got.Writers, func(a, b Writer) int { return b.Added - a.Added }) {
		t.Errorf("the writer with most lines is first: %+v", got.Writers)
	}
	if hasPersons && !got.HasUntracedLines {
		t.Error("a person's lines are untraced")
	}
}

package view

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"provenance/internal/privacy"
	"provenance/internal/privacy/redact"
	"provenance/internal/testenv/sessiontest"
	"provenance/resolver"
	"provenance/transcript"
)

const hour = int64(time.Hour / time.Millisecond)

// forSeeds checks a property on inputs that the seeds alone decide.
func forSeeds(t *testing.T, brokenRule func(*rand.Rand) string) {
	t.Helper()
	for seed := range uint64(200) {
		if rule := brokenRule(rand.New(rand.NewPCG(seed, 0))); rule != "" {
			t.Fatalf("seed %d: %s", seed, rule)
		}
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func newReader(t *testing.T, sessions ...sessiontest.Session) Reader {
	redactor, err := redact.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	store := sessiontest.Open(t, sessiontest.Source(sessions))
	return Reader{Gate: privacy.NewGate(privacy.NewLearner(redactor), &resolver.Resolver{Store: store})}
}

func TestPagesOfAListHaveEachEntryOnceUnderItsDay(t *testing.T) {
	forSeeds(t, func(random *rand.Rand) string {
		times := []int64{10_000 * hour}
		for range random.IntN(160) {
			times = append(times, times[len(times)-1]-pick(random, 1, 1, hour, 30*hour))
		}

		var listed []int64
		for number, pages := 1, 1; number <= pages; number++ {
			list, _ := ListOf(times, func(at int64) int64 { return at }, number, func(at []int64) ([]int64, error) { return at, nil })
			pages = list.Paging.Pages
			if list.Paging.First != len(listed)+1 || !slices.Contains(list.Paging.Nearby(), pages) {
				return "a page must start where the last ended, and lead to the end"
			}

			for _, day := range list.Days {
				isOfAnother := func(at int64) bool { return dayOf(at) != dayOf(day.Time) }
				if slices.ContainsFunc(day.Items, isOfAnother) || day.Total != len(slices.DeleteFunc(slices.Clone(times), isOfAnother)) {
					return "a day must have only its own entries, and count those of every page"
				}
				listed = append(listed, day.Items...)
			}
		}
		if !slices.Equal(listed, times) {
			return "every entry must be on one page, in order"
		}
		return ""
	})
}

func TestAConversationFoldsOnlyCalls(t *testing.T) {
	forSeeds(t, func(random *rand.Rand) string {
		var steps []Step
		var now int64
		for seq := range int64(random.IntN(30)) {
			now += pick(random, 1, 1, 1, 20*hour)
			step := pick(random, Step{}, Step{}, Step{}, Step{Flag: "abc1234"}, Step{IsOpen: true}, Step{Skipped: 2},
				Step{Event: transcript.Event{Kind: transcript.Reply, Text: "Done"}},
				Step{Event: transcript.Event{Kind: transcript.Tool, Text: "No, stop"}})
			step.Seq, step.Time = seq, now
			steps = append(steps, step)
		}

		var next int64
		for _, turn := range Conversation(steps) {
			if turn.StartsDay != (next == 0 || dayOf(steps[next-1].Time) != dayOf(steps[next].Time)) {
				return "a date must stand where the day changes, and nowhere else"
			}
			for i, step := range turn.Steps {
				switch {
				case step.Seq != next:
					return "steps must keep their order"
				case len(turn.Steps) > 1 && (step.Text != "" || step.Flag != "" || step.IsOpen):
					return "what was said, flagged or asked for must not be folded"
				case i > 0 && (step.Skipped > 0 || dayOf(step.Time) != dayOf(turn.Steps[0].Time)):
					return "a fold must not hide a gap or a new day"
				}
				next++
			}
		}
		if next != int64(len(steps)) {
			return "no step may be lost"
		}
		return ""
	})
}

func randomDiff(random *rand.Rand) resolver.Diff {
	diff := resolver.Diff{Requests: make([]resolver.Cause, 2)}
	for i := range random.IntN(4) {
		file := resolver.DiffFile{File: fmt.Sprint("file", i)}
		var old, now int
		for n := range 1 + random.IntN(25) {
			line := resolver.DiffLine{Side: pick(random, resolver.Added, resolver.Removed, resolver.Context)}
			if line.Side != resolver.Added {
				old++
			}
			if line.Side != resolver.Removed {
				now++
			}
			line.Old, line.New, line.Text = old, now, fmt.Sprintf("statement(%d, %d)", i, n)
			if line.Side != resolver.Context {
				line.Request = random.IntN(3)
			}
			file.Lines = append(file.Lines, line)
		}
		diff.Files = append(diff.Files, file)
	}
	return diff
}

func TestEachChangedLineStandsOnceBesideItsRequest(t *testing.T) {
	reader := newReader(t)
	forSeeds(t, func(random *rand.Rand) string {
		diff, room := randomDiff(random), random.IntN(80)
		page := reader.Diff(t.Context(), diff, true, room)

		shown := map[string]int{}
		for i, section := range page.Sections {
			for _, file := range section.Files {
				for _, line := range slices.Concat(file.Hunks...) {
					if line.Side == resolver.Context {
						continue
					}
					if shown[line.Text]++; line.Request != (i+1)%3 {
						return "a changed line must stand beside its own request"
					}
				}
			}
		}

		changed := 0
		for i, file := range diff.Files {
			isShown := page.Files[i].Section > 0
			if isShown {
				room -= len(file.Lines)
			}
			for _, line := range file.Lines {
				if line.Side == resolver.Context {
					continue
				}
				if changed++; shown[line.Text] > 1 || isShown != (shown[line.Text] == 1) {
					return "a file must be shown whole and once, or be marked as left out"
				}
			}
		}
		if room < 0 || changed != page.Added+page.Removed {
			return "the lines must fit the room, and the counts include those left out"
		}
		return ""
	})
}

func TestMarksOfATimelineNeverShareAPlace(t *testing.T) {
	forSeeds(t, func(random *rand.Rand) string {
		timeline := Timeline{Lanes: make([]Lane, 1)}
		lane := &timeline.Lanes[0]
		marked := 0
		var now int64
		for range random.IntN(300) {
			now += pick(random, 0, 1000, hour)
			step := Step{Event: transcript.Event{Time: now}, Mark: pick(random, "", MarkPrompt, MarkEdit, MarkPassed, MarkFailed)}
			if lane.Steps = append(lane.Steps, step); step.Mark != "" {
				marked++
			}
		}
		timeline.draw()

		isTaken := map[[2]int]bool{}
		for _, pin := range lane.Pins {
			place := [2]int{pin.column, pin.Row}
			if isTaken[place] || pin.X < 0 || pin.X > 100 {
				return "each pin must have a place of its own on the track"
			}
			isTaken[place] = true
			marked -= pin.Count
		}

		hasFailure := slices.ContainsFunc(lane.Steps, Step.hasFailed)
		if marked != 0 || hasFailure != slices.ContainsFunc(lane.Pins, func(pin Pin) bool { return pin.Step.hasFailed() }) {
			return "pins must count every marked step, and hide no failure behind a pass"
		}
		return ""
	})
}

func TestASessionsFiltersAndCounts(t *testing.T) {
	const secret = "plum7Tart9kQ"
	rootID, childID := sessiontest.ID(1), sessiontest.ID(2)
	edit := func(at int64, path string) transcript.Event {
		return transcript.Event{Time: at, EndTime: at, Kind: transcript.Tool, Edits: []transcript.Edit{{Path: "/shop/" + path, New: "cents"}}}
	}
	reader := newReader(t,
		sessiontest.Session{ID: rootID, Directory: "/shop", Events: []transcript.Event{
			{Time: 1, Kind: transcript.Prompt, Text: "Use Cents"},
			{Time: 2, EndTime: 2, Kind: transcript.Tool, Command: "cat .env", Output: "DB_PASSWORD=" + secret},
			edit(6, "cart.go"),
			edit(7, secret+".txt"),
		}},
		sessiontest.Session{ID: childID, ParentID: rootID, Directory: "/shop", Events: []transcript.Event{
			{Time: 3, Kind: transcript.Prompt, Text: "Do the tax"},
			edit(4, "tax.go"),
			{Time: 5, EndTime: 5, Kind: transcript.Tool, Command: "go test", Failed: true},
		}},
	)
	tree := resolver.Tree{}
	tree.Root.ID = rootID

	// A step is known by its time. The counts are those of all, prompts, failures and edits.
	for _, test := range []struct {
		rule, id      string
		query         SessionQuery
		steps, counts string
	}{
		{"a conversation is the session's own", rootID, SessionQuery{}, "1267", "4113"},
		{"edits include the subagents', by time", rootID, SessionQuery{Only: OnlyEdits}, "467", "4113"},
		{"failures include the subagents'", rootID, SessionQuery{Only: OnlyFailures}, "5", "4113"},
		{"a task is no prompt of the root", rootID, SessionQuery{Only: OnlyPrompts}, "1", "4113"},
		{"a subagent has nothing of its parent", childID, SessionQuery{Only: OnlyEdits}, "4", "3111"},
		{"counts follow a file", rootID, SessionQuery{File: "tax.go"}, "4", "1001"},
		{"counts follow a text, in any case", rootID, SessionQuery{Text: "CENTS", Only: OnlyPrompts}, "1", "4103"},
		{"a text confirms no secret", rootID, SessionQuery{Text: secret}, "", "0000"},
		{"a file confirms no secret", rootID, SessionQuery{File: secret + ".txt"}, "", "0000"},
	} {
		heading := SessionHeading{Tree: tree}
		heading.Session.ID = test.id
		page, err := reader.Session(t.Context(), heading, test.query)
		if err != nil {
			t.Fatal(err)
		}

		var steps, counts strings.Builder
		for _, step := range page.Steps {
			fmt.Fprint(&steps, step.Time)
		}
		for _, kind := range Kinds {
			fmt.Fprint(&counts, page.Counts[kind])
		}
		if steps.String() != test.steps || counts.String() != test.counts {
			t.Errorf("%s: got the steps %q and the counts %q", test.rule, &steps, &counts)
		}
	}
}

func TestRunsOfABlame(t *testing.T) {
	line := func(sha, text string, seq int64, request int) resolver.BlamedLine {
		if seq == 0 {
			return resolver.BlamedLine{SHA: sha, Text: text}
		}
		return resolver.BlamedLine{SHA: sha, Text: text, SessionID: "s", Seq: seq, Request: request}
	}
	first := line("a", "total := sum(prices)", 1, 1)

	for _, test := range []struct {
		rule string
		next resolver.BlamedLine
		want string
	}{
		{"one step is one run", line("a", "return total", 1, 1), "joins"},
		{"a brace stays with the lines above", line("a", "}", 0, 0), "joins"},
		{"a brace of another commit does not", line("b", "}", 0, 0), "starts"},
		{"a line without an edit is not given one", line("a", "discount := rateOf(customer)", 0, 0), "starts"},
		{"a request is not repeated", line("a", "return total", 2, 1), "continues"},
		{"another request is named", line("a", "return total", 2, 2), "starts"},
	} {
		runs := runsOf(resolver.Blame{
			Lines: []resolver.BlamedLine{first, test.next}, Commits: []resolver.Commit{{SHA: "a"}, {SHA: "b"}},
			Requests: make([]resolver.Cause, 2),
		})

		got := "joins"
		if len(runs) > 1 {
			got = map[bool]string{true: "continues", false: "starts"}[runs[1].Continues]
		}
		if got != test.want {
			t.Errorf("%s: the line %s a run", test.rule, got)
		}
	}
}

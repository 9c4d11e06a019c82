package omp

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"provenance/agent/internal/agenttest"
	"provenance/internal/testenv"
	"provenance/transcript"
)

func recorded(t testing.TB) string {
	const name = "2026-12-25T16-51-28-306Z_01a2ae1d-57b2-7099-812e-b291f638061e.jsonl"
	data, err := os.ReadFile(filepath.Join(testenv.Testdata(), "stores/omp-18/sessions/-shop", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func eventsOf(t *testing.T, content string) (events []transcript.Event) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	testenv.WriteFile(t, path, content)
	for event, err := range New(nil).Events(t.Context(), path) {
		if err != nil {
			t.Fatal(err)
		}
		events = append(events, event)
	}
	return events
}

func TestARecordedCall(t *testing.T) {
	want := transcript.Event{
		Seq: 9, Time: 1798217489557, EndTime: 1798217489652, Kind: transcript.Tool, Tool: "bash", CallID: "call_17933_2_0",
		Command: "sh test.sh", Directory: "/home/dev/shop", Failed: true, ExitCode: 3,
		Output: "FAIL total: want 42, got 41\n\n\nWall time: 0.09 seconds\n\nCommand exited with code 3",
		Model:  "scripted", Usage: transcript.Usage{Input: 1200, Output: 40, Cost: 0.0042},
	}
	if events := eventsOf(t, recorded(t)); len(events) != 8 || !reflect.DeepEqual(events[3], want) {
		t.Errorf("got %+v", events)
	}
}

func TestFilesAsTheyReallyCome(t *testing.T) {
	clean := recorded(t)
	_, withoutSlot, _ := strings.Cut(clean, "\n")
	for name, content := range map[string]string{
		"CRLF":                strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":         "\n" + strings.ReplaceAll(clean, "\n", "\n \n"),
		"byte order mark":     "\uFEFF" + clean,
		"no final newline":    strings.TrimSpace(clean),
		"half a last line":    clean + `{"type":"message","message":{"role":"user","content":[{"type":"te`,
		"old, without a slot": strings.Replace(withoutSlot, `"version":3,`, "", 1),
		"no entry ids":        regexp.MustCompile(`"id":"\w{8}","parentId":[^,]+,`).ReplaceAllString(clean, ""),
		"null fields":         strings.NewReplacer(`"isError":false`, `"isError":null,"usage":null`, `"stopReason"`, `"errorMessage":null,"stopReason"`).Replace(clean),
		"an unknown type":     strings.Replace(clean, `"type":"thinking_level_change"`, `"type":"new","message":7,"data":[]`, 1),
		"a lone surrogate":    strings.ReplaceAll(clean, `"api":"openai`, `"api":"\ud83d`),
		"a bare string":       strings.Replace(clean, `[{"type":"text","text":"Make the total test pass and commit. [[play:basic]]"}]`, `"Make the total test pass and commit. [[play:basic]]"`, 1),
	} {
		if got, want := eventsOf(t, content), eventsOf(t, clean); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, want)
		}
	}
}

func TestADamagedLineIsNamedAndSteppedOver(t *testing.T) {
	lines := strings.SplitAfter(recorded(t), "\n")
	for cause, line := range map[string]string{
		"unexpected EOF":                  lines[3][:40] + "\n",
		"it has no type":                  `{"message":{"role":"user","content":"hello"}}` + "\n",
		"no role or no content":           `{"type":"message","message":{"role":"user","content":null}}` + "\n",
		`"noon" is not a time`:            `{"type":"message","timestamp":"noon"}` + "\n",
		"longer than the limit of 64 MiB": strings.Repeat("x", 65<<20) + "\n",
	} {
		events := eventsOf(t, strings.Join(slices.Concat(lines[:3], []string{line}, lines[4:]), ""))

		note := events[0]
		namesIt := strings.Contains(note.Text, "session.jsonl:4: ") && strings.Contains(note.Text, cause)
		if !note.Unreadable() || !namesIt {
			t.Errorf("got %+v, want a note about %q", events[0], cause)
		}
		if !reflect.DeepEqual(events[1:], eventsOf(t, recorded(t))) {
			t.Errorf("after %q: got %+v", cause, events[1:])
		}
	}
}

func TestA15MBLine(t *testing.T) {
	events := eventsOf(t, strings.Replace(recorded(t), "FAIL total", strings.Repeat(`0123456789abcd\n`, 1<<20), 1))
	if len(events) != 8 || len(events[3].Output) < 15<<20 {
		t.Errorf("got %d events", len(events))
	}
}

func TestSeqHoldsAsTheFileGrows(t *testing.T) {
	whole := recorded(t)
	final := eventsOf(t, whole)
	for size := 0; size < len(whole); size += 97 {
		for i, event := range eventsOf(t, whole[:size]) {
			if event.Seq != final[i].Seq || event.Command != final[i].Command || event.Unreadable() {
				t.Fatalf("after %d bytes: got %+v, and in the end %+v", size, event, final[i])
			}
		}
	}
}

func TestEditsAndReads(t *testing.T) {
	for _, c := range []struct{ tool, arguments, details, want string }{
		{"read", `{"path":".env:1-20:raw"}`, `{}`, `reads [.env]`},
		{"read", `{"path":"a.go:L1..2,9+3"}`, `{}`, `reads [a.go]`},
		{"read", `{"path":"a:1-2;b, c"}`, `{}`, `reads [a:1-2;b, c a b c]`},
		{"read", `{"path":"[.env#1A2B]"}`, `{}`, `reads [.env]`},
		{"read", `{"path":"file:///etc/a"}`, `{}`, `reads [/etc/a]`},
		{"read", `{"path":"artifact://0"}`, `{}`, `{"path":"artifact://0"}`},
		{"write", `{"path":"[a#1A2B]","content":"x"}`, `{}`, `edits [{"a" "" "x" write}]`},
		{"edit", `{"path":"a.go","edits":[{"oldText":"x","newText":"y"}]}`, `null`, `edits [{"a.go" "x" "y"}]`},
		{"edit", `{"path":"a.go","old_string":"x","new_string":"y","replace_all":true}`, `null`, `edits [{"a.go" "x" "y" all}]`},
		{"edit", `{"path":"a.go"}`, `{"diff":"  9 same\n-10 x\n+10 y\n    ..."}`, `edits [{"a.go" "same\nx\n" "same\ny\n" at 9}]`},
		{"edit", `{"input":"[.env#1A2B]\nPUT 1:\n+KEY=1"}`, `{}`, `edits [{".env" "" "" cut}]`},
		{
			"edit", `{"input":"[a#1A2B]\n[b#3C4D]"}`,
			`{"perFileResults":[{"path":"/a","diff":"-1|x\n\n+9|z"},{"path":"/b","op":"delete"},{"path":"/d","sourcePath":"/c"}]}`,
			`edits [{"/a" "x\n" "" at 1} {"/a" "" "z\n" at 9} {"/b" "" "" delete} {"/c" "" "" rename /d}]`,
		},
	} {
		events := eventsOf(t, header(rootID)+calls("1", c.tool, c.arguments)+answers("1", "", c.details))
		agenttest.WantOutline(t, events, "2 tool "+c.tool+" "+c.want)
	}
}

func FuzzTranscript(f *testing.F) {
	lines := strings.SplitAfter(recorded(f), "\n")
	f.Add(strings.Join(lines[:8], ""))
	f.Add(lines[1] + `{"type":"message","message":{"role":"bashExecution","command":"ls","exitCode":1}}`)
	path := filepath.Join(f.TempDir(), "session.jsonl")
	f.Fuzz(func(t *testing.T, content string) {
		testenv.WriteFile(t, path, content)
		if record, err := New(nil).Load(t.Context(), path); err == nil && (record.ID == "" || record.RootID != record.ID) {
			t.Fatalf("loaded %+v", record)
		}
		var last int64
		for event, err := range New(nil).Events(t.Context(), path) {
			if err != nil || event.Seq <= last {
				t.Fatalf("%+v after seq %d: %v", event, last, err)
			}
			last = event.Seq
		}
	})
}

func TestATranscriptOverTheLimitIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "session.jsonl")
	testenv.WriteFile(t, path, recorded(t))
	if err := os.Truncate(path, 2<<30+1); err != nil {
		t.Fatal(err)
	}
	var errs []error
	for _, err := range New(nil).Events(t.Context(), path) {
		errs = append(errs, err)
	}
	if len(errs) != 1 || errs[0] == nil || errs[0].Error() != path+": larger than the limit of 2 GiB" {
		t.Errorf("got %v", errs)
	}
}

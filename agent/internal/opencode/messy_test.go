package opencode

import (
	"testing"

	"provenance/agent/internal/agenttest"
	"provenance/transcript"
)

func drained(r *reader) (events []transcript.Event) {
	r.queue.Drain(func(event transcript.Event, _ error) bool {
		events = append(events, event)
		return true
	})
	return events
}

func TestJobsRefusalsAndNotices(t *testing.T) {
	r := reader{directory: "/shop"}
	for _, row := range []string{
		`{"role":"assistant","content":[{"type":"tool","id":"a","name":"shell","state":{"status":"completed",
			"input":{"command":"make test"},"metadata":{"status":"running","shellID":"sh_1"}}}]}`,
		`{"role":"assistant","content":[{"type":"tool","id":"b","name":"edit","state":{"status":"error",
			"input":{"path":"a","oldString":"1","newString":"2","replaceAll":true},
			"error":"The user rejected permission with the following feedback: Use 3."}}]}`,
		`{"role":"synthetic","text":"<shell id=\"sh_1\">\nno\n</shell>","metadata":{"shellID":"sh_1","exit":2}}`,
		`{"role":"user","text":"<system-reminder>Go on.</system-reminder>"}`,
	} {
		var m message
		must(t, decode([]byte(row), &m, "", ""))
		r.read(m)
	}

	agenttest.WantOutline(t, drained(&r), `
		1 tool shell $ make test in /shop -> "no" failed 2
		2 tool edit "Use 3." edits [{"a" "1" "2" all}] -> "The user rejected permission with the following feedback: Use 3." failed refused
		3 note "<shell id=\"sh_1\">\nno\n</shell>" repeats [a]
		4 note "<system-reminder>Go on.</system-reminder>"`)
}

func TestASubagentsCostIsNotItsParents(t *testing.T) {
	var r reader
	var m message
	must(t, decode([]byte(`{"role":"assistant","cost":5,"tokens":{"input":2},"content":[{"type":"text","text":"Done."},
		{"type":"step-finish","cost":1,"tokens":{"input":1}},{"type":"step-finish","cost":2,"tokens":{"input":2}}]}`), &m, "", ""))
	r.read(m)

	if got := agenttest.Usage(drained(&r)); got != (transcript.Usage{Input: 3, Cost: 3}) {
		t.Errorf("got %+v", got)
	}
}

func TestAResultChangesTheVersionOfAnActiveSession(t *testing.T) {
	path := recorded(t, "v2", "UPDATE session_v2 SET time_updated = unixepoch() * 1000")
	before, err := New(nil).Tree(t.Context(), v2Root, "")
	must(t, err)

	running(t, path, "UPDATE session_message SET time_updated = time_updated + 1 WHERE session_id = '"+v2Root+"'")
	after, err := New(nil).Tree(t.Context(), v2Root, "")
	if err != nil || before[0] == after[0] || before[1] != after[1] {
		t.Errorf("got %v, then %v, %v", before, after, err)
	}
}

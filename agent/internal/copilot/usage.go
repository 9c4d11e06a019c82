package copilot

import (
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// accounts follows what a log has counted. Newer releases write a row of usage for each response. Older ones give
// a message only its output tokens, or none, and leave the rest to the totals at shutdown.
type accounts struct {
	hasUsageRows bool
	// counted is since the totals began, and sinceResume since the session was last resumed.
	counted, sinceResume toolcall.Tally
	lastTotal            transcript.Usage
}

func newAccounts() accounts {
	return accounts{counted: toolcall.Tally{}, sinceResume: toolcall.Tally{}}
}

// read returns the tokens of a row. One that cannot be decoded is reported by its handler, or made up by the totals.
func (a *accounts) read(row row) (spent transcript.Usage) {
	var d data
	switch {
	case row.Type == "session.resume":
		a.sinceResume = toolcall.Tally{}
		return spent
	case row.Type == "session.usage_record":
		a.hasUsageRows = true
		d, _ = row.decode()
		d.Model = d.Usage.Model
		spent = d.Usage.tokens()
	case row.Type == "assistant.message" && !a.hasUsageRows:
		d, _ = row.decode()
		spent.Output = d.OutputTokens
	case row.Type == "session.compaction_complete" && !a.hasUsageRows:
		d, _ = row.decode()
		d.Model = d.Compaction.Model
		spent = d.Compaction.tokens()
	default:
		return spent
	}

	a.counted.Add(d.Model, spent)
	a.sinceResume.Add(d.Model, spent)
	return spent
}

func (r *reader) readTotals(d data) {
	totals := toolcall.Tally{}
	for model, metrics := range d.Totals {
		totals.Add(model, metrics.Usage.tokens())
	}

	// Some releases carry the totals over a resume. Those that start afresh end with less than that would give.
	a := &r.accounts
	carriedOver := a.lastTotal.Add(a.sinceResume.Sum())
	if a.lastTotal != (transcript.Usage{}) && carriedOver.Beyond(totals.Sum()) != (transcript.Usage{}) {
		a.counted = a.sinceResume
	}
	a.lastTotal = totals.Sum()
	a.sinceResume = toolcall.Tally{}

	for _, note := range a.counted.RaiseTo(totals) {
		r.add(note)
	}
}

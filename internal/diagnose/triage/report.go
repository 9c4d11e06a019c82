package triage

import (
	"provenance/internal/diagnose/forge"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Report is the answer of [Run]. All text in it is untrusted, and none is redacted.
type Report struct {
	// Range is the commits that were ranked, and RangeFrom what chose them.
	Range     string `json:"range"`
	RangeFrom Source `json:"rangeFrom"`
	// Run is the failed run whose logs were fetched.
	Run forge.Run `json:"run,omitzero"`
	// Failures is empty when the log holds nothing recognisable.
	Failures []Failure `json:"failures"`
	// Flaky has the tests that failed and then passed when they were run again. They are not weighed.
	Flaky []cilog.Failure `json:"flaky"`
	// Suspects is every commit of the range, best first.
	Suspects []Suspect `json:"suspects"`
	// Evidence says how far the first suspect can be trusted, and Verdict says so in a sentence.
	Evidence Evidence `json:"evidence"`
	Verdict  string   `json:"verdict"`
	// Warnings name whatever could not be read or was cut at a limit.
	Warnings []string `json:"warnings,omitempty"`
	// Traced has the commits as the resolver gave them.
	Traced resolver.Report `json:"-"`
}

// Failure is a failed test or an error, with a ranking of its own.
type Failure struct {
	cilog.Failure
	// Suspects are the ids of the commits that have a tie to it, best first.
	Suspects []string `json:"suspects"`
	Evidence Evidence `json:"evidence"`
	scores   map[string]float64
}

// Score returns the share that a commit of the range has in the suspicion for this failure. It is never quite 0,
// and what the shares leave of 1 is the chance of a cause outside the range.
func (f Failure) Score(sha string) float64 { return f.scores[sha] }

// Evidence grades a ranking.
type Evidence string

// The grades.
const (
	Strong Evidence = "strong"
	Weak   Evidence = "weak"
	None   Evidence = "none" // nothing ties any commit to the log: the suspects are newest first
)

// Suspect is a commit with what ties it to the failures.
type Suspect struct {
	SHA     string `json:"sha"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	// Score is this commit's share of the suspicion, from 0 to 1.
	Score   float64  `json:"score"`
	Reasons []string `json:"reasons"`
	// Place is its most suspect change, in the commit's own version of the file.
	cilog.Place
	Origin
	// Links are the commit's sessions, as the resolver gives them.
	Links []resolver.Link `json:"sessions"`
}

// Origin is the step of a transcript that made a change. When no transcript shows one, at most
// Check is set.
type Origin struct {
	// SessionID and Seq name the edit itself, which may be a subagent's though the root committed it.
	SessionID string               `json:"sessionID,omitempty"`
	Seq       int64                `json:"seq,omitempty"`
	Session   sessionstore.Session `json:"session,omitzero"`
	// Edit is the changed stretch. Command is set instead when a shell command made the change.
	Edit    transcript.Edit `json:"edit,omitzero"`
	Command string          `json:"command,omitempty"`
	// Prompt is what that session had last been asked.
	Prompt    string `json:"prompt,omitempty"`
	PromptSeq int64  `json:"-"`
	// Question is what a Prompt such as "yes" answers.
	Question string `json:"question,omitempty"`
	// Request is the person's prompt behind it, if the session is a subagent.
	Request string `json:"request,omitempty"`
	// Why has the quotes that best say why the edit was made, best first.
	Why   []resolver.Quote `json:"why,omitempty"`
	Check Check            `json:"check,omitzero"`
}

// Attribution is the answer of [Blame].
type Attribution struct {
	// Place and Text are the line that was asked about.
	cilog.Place
	Text    string             `json:"text"`
	Whole   resolver.WholeFile `json:"-"`
	SHA     string             `json:"sha"`
	Subject string             `json:"subject"`
	Author  string             `json:"author"`
	Origin
	Links []resolver.Link `json:"sessions"`
	// Traced has the commit as the resolver gave it.
	Traced resolver.Report `json:"-"`
}

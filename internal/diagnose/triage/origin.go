package triage

import (
	"slices"
	"strings"

	"provenance/internal/diagnose/rank"
	"provenance/internal/parse/cilog"
	"provenance/internal/parse/patch"
	"provenance/internal/session/activity"
	"provenance/sessionstore"
	"provenance/transcript"
)

// attribution returns the commit with the edit behind its most suspect line.
func (a *commitActivity) attribution() Attribution {
	commit := a.commit
	answer := Attribution{SHA: commit.SHA, Subject: commit.Subject, Author: commit.Author, Links: commit.Sessions}

	answer.Place, answer.Origin = a.origin()
	if answer.SessionID != "" {
		answer.Check = a.check()
	}
	return answer
}

// origin returns the most suspect line, and the step that wrote it or the lines next to it.
func (a *commitActivity) origin() (cilog.Place, Origin) {
	line, edit := a.mostSuspect()
	place := cilog.Place{File: line.File, Line: line.Number}
	if edit == nil {
		return place, Origin{}
	}

	origin := Origin{SessionID: edit.Session.ID, Seq: edit.Seq, Session: *edit.Session, Command: edit.Command, Why: a.why}
	if edit.Command == "" {
		origin.Edit = excerpt(edit.Edit, line)
	}

	for _, tree := range a.trees {
		session := tree.Find(edit.Session.ID)
		if session == nil {
			continue
		}

		if prompt := session.PromptAt(edit.Step); prompt != nil {
			origin.Prompt, origin.PromptSeq = prompt.Text, prompt.Seq
			origin.Question = prompt.Question
		}
		isSubagent := edit.Session.ParentID != ""
		if request := tree.RequestBehind(edit.Step); isSubagent && request != nil {
			origin.Request = request.Text
		}
	}
	return place, origin
}

// mostSuspect returns the first line, or a neighbour of it if only that has a known edit.
func (a *commitActivity) mostSuspect() (rank.Line, *activity.Edit) {
	if len(a.lines) == 0 {
		return rank.Line{}, nil
	}

	first := a.lines[0]
	for i, line := range a.lines {
		// A line further off may be someone else's work, such as a person's in the same commit.
		isBeside := line.File == first.File && (i == 0 || slices.Contains(first.Around, line.Text))
		if isBeside && a.writers[i] != nil {
			return line, a.writers[i]
		}
	}
	return first, nil
}

// The size of an excerpt, in lines of its diff.
const (
	linesBefore  = 3
	excerptLines = 10
	maxEditBytes = 4000
)

// excerpt keeps the part of an edit around a line. Both sides are cut at the same place of its diff.
func excerpt(change transcript.Edit, line rank.Line) transcript.Edit {
	if activity.MustStayWhole(change.Old + change.New) {
		return transcript.Edit{Path: change.Path}
	}

	rows := patch.Diff(change.Old, change.New)
	side := patch.Add
	if line.Removed {
		side = patch.Remove
	}
	at := slices.IndexFunc(rows, func(row patch.Line) bool { return row.Op == side && strings.TrimSpace(row.Text) == line.Text })
	if at < 0 {
		at = slices.IndexFunc(rows, func(row patch.Line) bool { return row.Op != patch.Keep })
	}

	from := max(0, at-linesBefore)
	before, after := patch.Sides(rows[from:min(from+excerptLines, len(rows))])
	return transcript.Edit{Path: change.Path, Old: cilog.Cut(before, maxEditBytes), New: cilog.Cut(after, maxEditBytes)}
}

// plainSummaries take the place of those that quote a command or its output.
var plainSummaries = map[Outcome]string{
	SawFailure: "committed after seeing the same failure",
	Failed:     "a check before the commit failed",
	Passed:     "tests passed on the committed code",
	Stale:      "tests last passed before later edits",
	Untested:   "ran no known test, only a build or a linter",
	Unknown:    "the checks before the commit have no known outcome",
	NeverRan:   "ran no test or build between the change and the commit",
}

// WithoutText returns the origin with only its ids, steps and outcome, for a reader who may not see its transcript.
func (o Origin) WithoutText(bareSession func(sessionstore.Session) sessionstore.Session) any {
	bare := Origin{Check: Check{
		Outcome: o.Check.Outcome, SessionID: o.Check.SessionID, Seq: o.Check.Seq, Summary: plainSummaries[o.Check.Outcome],
	}}
	if o.SessionID != "" {
		bare.SessionID, bare.Seq, bare.Session = o.SessionID, o.Seq, bareSession(o.Session)
	}
	return bare
}

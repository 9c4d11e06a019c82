package triage

import (
	"slices"
	"strings"

	"provenance/internal/diagnose/rank"
	"provenance/internal/parse/cilog"
	"provenance/internal/session/activity"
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

	origin := Origin{SessionID: edit.Session.ID, Seq: edit.Seq, Session: *edit.Session, Command: edit.Command}
	if edit.Command == "" {
		origin.Edit = excerpt(edit.Edit, line)
	}

	for _, tree := range a.trees {
		session := tree.Find(edit.Session.ID)
		if session == nil {
			continue
		}

		if prompt := session.PromptAt(edit.Step); prompt != nil {
			origin.Prompt = prompt.Text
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

const (
	excerptLines = 12
	maxEditBytes = 4000
)

// excerpt keeps the part of an edit around a line.
func excerpt(change transcript.Edit, line rank.Line) transcript.Edit {
	// Part of a private key would not be recognised, and so not redacted.
	if strings.Contains(change.Old+change.New, "-----BEGIN ") {
		return transcript.Edit{Path: change.Path}
	}

	before := strings.SplitAfter(change.Old, "\n")
	after := strings.SplitAfter(change.New, "\n")
	side := after
	if line.Removed {
		side = before
	}
	at := slices.IndexFunc(side, func(other string) bool { return strings.TrimSpace(other) == line.Text })
	from := max(0, at-excerptLines/2)

	window := func(lines []string) string {
		kept := lines[min(from, len(lines)):min(from+excerptLines, len(lines))]
		return cilog.Cut(strings.Join(kept, ""), maxEditBytes)
	}
	return transcript.Edit{Path: change.Path, Old: window(before), New: window(after)}
}

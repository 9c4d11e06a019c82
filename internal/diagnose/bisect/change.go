package bisect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/diagnose/rank"
	"provenance/internal/diagnose/triage"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

const (
	// maxTracedChanges bounds the parts of one failure whose edits are looked for.
	maxTracedChanges = 20
	// maxChangeLines bounds the removed lines, and the added ones, that are told of a part.
	maxChangeLines = 20
)

// changesOf finds the edits behind the parts of a guilty commit. traced has all the commits of the range.
func changesOf(
	ctx context.Context, opened *triage.Opened, traced []resolver.Commit, guilty git.Commit, parts []part,
	failure cilog.Failure,
) ([]Change, error) {
	byID := map[string]resolver.Commit{}
	for _, commit := range traced {
		byID[commit.SHA] = commit
	}
	isMerge := len(guilty.Parents) > 1

	var questions []triage.Question
	for i, p := range parts {
		question := triage.Question{Commit: byID[guilty.SHA]}
		if i < maxTracedChanges {
			question.Lines = p.lines()
		}

		// Most lines of a merge were written in a commit that it brings in. Failing that, the merge is named.
		hasLineToFollow := p.added.size() > 0 && len(question.Lines) > 0
		if isMerge && hasLineToFollow {
			line := question.Lines[0]
			source, err := opened.History.BlameLine(ctx, guilty.SHA, line.File, line.Number)
			if merged, inRange := byID[source.Commit]; err == nil && inRange {
				line.File = source.Path
				line.Number = source.Line
				question = triage.Question{Commit: merged, Lines: []rank.Line{line}}
			}
		}
		questions = append(questions, question)
	}

	changes, err := opened.Attribute(ctx, questions, failure)
	for i := range changes {
		changes[i].Place = parts[i].place()
		changes[i].Text = parts[i].diff()
	}
	return changes, err
}

// lines returns the first of a part's lines that are not blank, the added ones first.
func (p part) lines() []rank.Line {
	var lines []rank.Line
	var texts []string
	add := func(all []string, isRemoved bool) {
		for i, text := range all[:min(len(all), maxChangeLines)] {
			line := rank.Line{File: p.file.path(), Number: p.added.start + 1, Text: strings.TrimSpace(text)}
			line.Removed = isRemoved
			if !isRemoved {
				line.Number += i
			}
			if line.Text != "" {
				lines = append(lines, line)
				texts = append(texts, line.Text)
			}
		}
	}
	add(p.addedLines(), false)
	add(p.removedLines(), true)

	// Any of them may show the edit.
	if len(lines) > 0 {
		lines[0].Around = texts
	}
	return lines
}

// diff returns a part as a diff has it, or says what happened to the file.
func (p part) diff() string {
	// Some lines of a private key would not be recognised, and so not redacted.
	isKey := func(line string) bool { return strings.Contains(line, "-----BEGIN ") }
	if slices.ContainsFunc(p.file.before, isKey) || slices.ContainsFunc(p.file.after, isKey) {
		return ""
	}

	var lines []string
	if heading := p.file.heading(); p.isFile && heading != "" {
		lines = append(lines, heading)
	}

	add := func(sign string, all []string) {
		for _, text := range all[:min(len(all), maxChangeLines)] {
			lines = append(lines, sign+strings.TrimRight(text, "\r\n"))
		}
		if len(all) > maxChangeLines {
			lines = append(lines, fmt.Sprintf("and %d more lines", len(all)-maxChangeLines))
		}
	}
	add("-", p.removedLines())
	add("+", p.addedLines())
	return strings.Join(lines, "\n")
}

// heading says what happened to a file as a whole. It is empty if only the content changed.
func (f *changedFile) heading() string {
	switch {
	case f.Before.Path == "":
		return "new file"
	case f.After.Path == "":
		return "deleted file"
	case f.Before.Path != f.After.Path:
		return "moved from " + f.Before.Path
	case f.Before.Mode != f.After.Mode:
		return fmt.Sprintf("mode %s, was %s", f.After.Mode, f.Before.Mode)
	}
	return ""
}

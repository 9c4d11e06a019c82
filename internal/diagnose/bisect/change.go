package bisect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/diagnose/rank"
	"provenance/internal/parse/cilog"
	"provenance/internal/session/activity"
)

const (
	// maxTracedChanges bounds the parts of one failure whose edits are looked for.
	maxTracedChanges = 20
	// maxChangeLines bounds the removed lines, and the added ones, that are told of a part.
	maxChangeLines = 20
)

// narrow is the bisection's [narrower]. A merge is compared with each of its parents, which gives both sides.
func (b *bisection) narrow(ctx context.Context, s *search, guilty int, finding *Finding) (repeated int, err error) {
	parents := s.parents[guilty]
	var sides []string
	writesTest := false

	for i, parent := range parents {
		n, err := b.narrowing(ctx, s, parent, guilty)
		if err != nil {
			return 0, err
		}
		fix, passes, err := n.narrow(ctx, s.target, s.version(parent), finding)
		if err != nil {
			return 0, err
		}
		repeated += passes
		writesTest = writesTest || slices.ContainsFunc(n.parts, s.target.isWrittenIn)

		changes, err := b.changesOf(ctx, guilty, fix, s.target.Failure)
		if err != nil {
			return 0, err
		}
		finding.Changes = append(finding.Changes, changes...)

		// What differs from one parent came from the other.
		side := parents[(i+1)%len(parents)]
		if s.carried != nil && s.reaches[side][s.carried.origin] && s.lacksTest(parent) {
			side = s.carried.origin
		}
		sides = append(sides, s.name(side))
		if len(changes) > 0 && changes[0].SHA != s.ids[guilty] {
			sides[i] = fmt.Sprintf("%.7s", changes[0].SHA)
		}
	}

	if len(finding.Changes) == 0 && writesTest {
		finding.add("the commit adds or changes this test, and no removal of its other parts that was tried makes it pass")
	} else if len(finding.Changes) == 0 {
		finding.add("no removal of a part that was tried makes it pass; the commit's new tests stayed in")
	}
	if len(parents) > 1 {
		finding.add("the sides that conflict are %s", strings.Join(sides, " and "))
	}
	return repeated, nil
}

func (b *bisection) narrowing(ctx context.Context, s *search, parent, guilty int) (*narrowing, error) {
	v := s.version(guilty)
	key := [2]string{s.ids[parent], v.id}
	if n := b.narrowings[key]; n != nil {
		return n, nil
	}

	parts, err := b.partsOf(ctx, parent, guilty)
	if s.lacksTest(guilty) {
		parts = slices.DeleteFunc(slices.Clone(parts), func(p part) bool {
			return rank.IsTest(p.file.path()) && s.carried.has(p.file.path())
		})
	}
	b.narrowings[key] = &narrowing{
		runner: b.runner, testbed: b.testbed, version: v, name: s.name(guilty),
		parts: parts, names: newNameCheck(parts), lead: b.leadIn(s.ids[guilty]),
	}
	return b.narrowings[key], err
}

// changesOf finds the edits behind some parts of a guilty commit.
func (b *bisection) changesOf(ctx context.Context, guilty int, parts []part, failure cilog.Failure) ([]Change, error) {
	if len(parts) == 0 {
		return nil, nil
	}

	changes, err := b.attribute(ctx, b.questionsOn(ctx, guilty, parts), failure)
	for i := range changes {
		changes[i].Place = parts[i].place()
		changes[i].Text = parts[i].diff()
	}
	return changes, err
}

func (b *bisection) questionsOn(ctx context.Context, guilty int, parts []part) (questions []question) {
	isMerge := len(b.graph.parents[guilty]) > 1
	for i, p := range parts {
		q := question{sha: b.graph.ids[guilty]}
		if i < maxTracedChanges {
			q.lines = p.lines()
		}

		// Most lines of a merge were written in a commit that it brings in. Failing that, the merge is named.
		if hasLineToFollow := p.added.size() > 0 && len(q.lines) > 0; isMerge && hasLineToFollow {
			line := q.lines[0]
			if source, err := b.opened.History.BlameLine(ctx, q.sha, line.File, line.Number); err == nil {
				line.File = source.Path
				line.Number = source.Line
				q = question{sha: source.Commit, lines: []rank.Line{line}}
			}
		}
		questions = append(questions, q)
	}
	return questions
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
	if slices.ContainsFunc(p.file.before, activity.MustStayWhole) || slices.ContainsFunc(p.file.after, activity.MustStayWhole) {
		return ""
	}

	if p.file.isGenerated {
		return "generated file"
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

package triage

import (
	"context"
	"fmt"
	"strings"

	"provenance/internal/base/hint"
	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

// Blame goes from the first of some lines to the change that wrote it, and on to the edit, its prompt and its reason.
func Blame(ctx context.Context, r *resolver.Resolver, lines resolver.FileLines) (Attribution, error) {
	source, err := r.SourceOf(ctx, lines)
	if err != nil {
		return Attribution{}, err
	}

	line := rank.Line{File: source.Path, Number: source.Line, Text: strings.TrimSpace(source.Text)}
	a := newCommitActivity(source.Change, []rank.Line{line})
	if err := readTranscripts(ctx, r, []*commitActivity{a}, failureFinder{}); err != nil {
		return Attribution{}, err
	}

	// The answer has the line where it is now, and not where the commit had it.
	answer := a.attribution()
	answer.Place = cilog.Place{File: source.File, Line: source.Number}
	answer.Text, answer.Whole = source.Text, source.Whole
	answer.Traced.Commits = []resolver.Commit{source.Change}
	return answer, nil
}

// Definition returns a [resolver.FileLines.Find] for the function or type of a name, such as Round or Invoice.Round.
func Definition(file, name string) func(lines []string) (first, last int, err error) {
	owner, own := "", name
	if at := strings.LastIndexByte(name, '.'); at >= 0 {
		owner, own = name[:at], name[at+1:]
	}

	return func(lines []string) (first, last int, err error) {
		var found []int
		enclosing := ""
		for i, line := range lines {
			defined := rank.DefinedName(file, line)
			if defined != "" && indentOf(line) == 0 {
				enclosing = line
			}
			if defined == own && strings.Contains(enclosing, owner) {
				found = append(found, i+1)
			}
		}

		switch len(found) {
		case 0:
			err := fmt.Errorf("%w: %s defines no function or type %.80q", git.ErrNoLines, file, name)
			return 0, 0, hint.Wrap(err, "give its lines instead, as in %s:10-20", file)
		case 1:
			return found[0], endOfDefinition(lines, found[0]), nil
		default:
			err := fmt.Errorf("%w: %s defines %.80q several times, at the lines %v", git.ErrNoLines, file, name, found)
			return 0, 0, hint.Wrap(err, "name its type too, as in Invoice.%s, or give its lines", own)
		}
	}
}

// endOfDefinition goes by indentation, which holds for nearly all languages as they are written.
func endOfDefinition(lines []string, first int) (last int) {
	last = first
	for i, line := range lines[first:] {
		text := strings.TrimSpace(line)
		isBracket := text != "" && strings.ContainsAny(text[:1], "{})]") || text == "end"
		if text != "" && !isBracket && indentOf(line) <= indentOf(lines[first-1]) || isBracket && indentOf(line) < indentOf(lines[first-1]) {
			break
		}
		if text != "" {
			last = first + i + 1
		}
	}
	return last
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

package redact

import (
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

// This file finds the values of a column whose heading says that they are secret.

// columnUnder returns the secret cells under a name, if that is a heading of a table or a column of an INSERT.
func (s *ruleSet) columnUnder(text string, name span, says label) (secrets []span) {
	if says < tokenLabelled {
		return nil
	}

	for _, cell := range append(cellsUnder(text, name), insertedInto(text, name)...) {
		value := literalAt(text[:cell.end], cell.start)
		like := s.likenessOf(value)
		if like >= elaborate || (like == mixed && (says == passwordLabelled || s.mayBeToken(value))) {
			secrets = append(secrets, value.span)
		}
	}
	return secrets
}

const maxHeading = 400

// cellsUnder knows CSV, and the tables of databases, Markdown and command lines.
func cellsUnder(text string, name span) (column []span) {
	from := max(name.start-maxHeading, 0)
	start := from + strings.LastIndexByte(text[from:name.start], '\n') + 1
	length := strings.IndexByte(text[start:min(start+maxHeading, len(text))], '\n')
	if length < name.end-start || strings.ContainsAny(text[start:start+length], "(){}=:.") {
		return nil
	}
	heading := span{start, start + length}

	separators := []string{"|", "│", ",", ";", "\t", "  "}
	at := slices.IndexFunc(separators, func(separator string) bool {
		return strings.Contains(strings.TrimSpace(text[heading.start:heading.end]), separator)
	})
	separator := separators[max(at, 0)] // a table may have one column

	headings := cellsOf(text, heading, separator)
	index := slices.IndexFunc(headings, func(cell span) bool { return cell.start <= name.start && name.end <= cell.end })
	if index < 0 || strings.Count(text[headings[index].start:headings[index].end], " ") > 1 {
		return nil
	}

	offset := heading.end + 1
	for line := range strings.Lines(text[offset:]) {
		row := cellsOf(text, span{offset, offset + len(line)}, separator)
		offset += len(line)

		isRule := strings.Trim(line, "-+=|:─┼├┤ \r\n") == "" && strings.TrimSpace(line) != ""
		if isRule {
			continue
		}
		if len(row) != len(headings) {
			break
		}

		// A cell of several words is prose, and a second heading has its own turn.
		cell := text[row[index].start:row[index].end]
		if strings.Contains(cell, " ") || labelOf(cell) >= tokenLabelled && hasOnlyLettersAnd(cell, "_-") {
			break
		}
		column = append(column, row[index])
	}
	return column
}

// cellsOf splits a line. Where spaces part the cells, none is empty.
func cellsOf(text string, line span, separator string) (cells []span) {
	offset := line.start
	for cell := range strings.SplitSeq(text[line.start:line.end], separator) {
		content := strings.TrimSpace(cell)
		if start := offset + strings.Index(cell, content); content != "" || separator != "  " {
			cells = append(cells, span{start, start + len(content)})
		}
		offset += len(cell) + len(separator)
	}
	return cells
}

var (
	restOfColumns = lazy.Regexp(`(?i)^[\w\s,"\x60]*\)\s*values\s*`)
	sqlRow        = lazy.Regexp(`^[\s,]*\(((?:'[^']*'|\([^()]*\)|[^'()])*)\)`)
	sqlValue      = lazy.Regexp(`(?:'[^']*'|\([^()]*\)|[^'(),\s])+`)
)

// insertedInto returns what the rows of an INSERT give to one of its columns.
func insertedInto(text string, name span) (column []span) {
	if !startsWithOneOf(text[name.end:], ",)\"`") {
		return nil
	}
	before := text[max(name.start-maxHeading, 0):name.start]
	rest := restOfColumns().FindString(text[name.end:min(name.end+maxHeading, len(text))])
	if rest == "" {
		return nil
	}
	index := strings.Count(before[strings.LastIndexByte(before, '(')+1:], ",")

	for at := name.end + len(rest); ; {
		row := sqlRow().FindStringSubmatchIndex(text[at:])
		if row == nil {
			return column
		}
		if values := sqlValue().FindAllStringIndex(text[at+row[2]:at+row[3]], -1); index < len(values) {
			column = append(column, span{values[index][0], values[index][1]}.movedBy(at+row[2]))
		}
		at += row[1]
	}
}

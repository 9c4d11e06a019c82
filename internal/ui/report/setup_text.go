package report

import (
	"os"
	"path/filepath"
	"strings"

	"provenance/internal/setup"
)

// Changes prints what an install or an uninstall did.
func (p *Printer) Changes(changes []setup.Change) {
	here, _ := os.Getwd() // without one, paths are just not shortened
	here = filepath.Clean(here) + string(filepath.Separator)

	for _, change := range changes {
		line := p.path(strings.TrimPrefix(change.Target, here))
		if change.Note != "" {
			line += "  " + p.paint(faint, "("+Line(change.Note)+")")
		}
		p.field(change.Action, line)
	}
}

// Findings prints the results of doctor's checks, each problem with its fix.
func (p *Printer) Findings(findings []setup.Finding) {
	const (
		markWidth  = 2
		checkWidth = 11
	)
	marks := map[setup.Status]string{setup.OK: "✓", setup.Warning: "!", setup.Fault: "✗"}

	subjectWidth := 0
	for _, finding := range findings {
		subjectWidth = max(subjectWidth, len(finding.Subject)+2)
	}

	// A long detail wraps under itself, or on a narrow terminal, under the subject.
	subjectColumn := markWidth + checkWidth
	indent := subjectColumn + subjectWidth
	if indent > p.Width/2 {
		indent = subjectColumn
	}

	count := map[setup.Status]int{}
	for i, finding := range findings {
		count[finding.Status]++

		line := pad(p.mark(marks[finding.Status]), markWidth) + pad(p.paint(faint, finding.Check), checkWidth) +
			pad(Line(finding.Subject), subjectWidth) + p.withTildes(finding.Detail)
		p.verbatim(p.wrap(line, indent, "")...)

		isRepeatedBelow := i+1 < len(findings) && findings[i+1].Fix == finding.Fix
		if finding.Fix != "" && !isRepeatedBelow {
			hint := pad("", subjectColumn) + p.paint(cyan, "hint: "+p.withTildes(finding.Fix))
			p.verbatim(p.wrap(hint, subjectColumn, "")...)
		}
	}

	p.println("")
	p.println(plural(count[setup.Fault], "fault") + ", " + plural(count[setup.Warning], "warning"))
}

// withTildes is [Printer.path] for a sentence with paths in it.
func (p *Printer) withTildes(sentence string) string {
	if p.home != "" {
		separator := string(filepath.Separator)
		sentence = strings.ReplaceAll(" "+sentence, " "+p.home+separator, " ~"+separator)[1:]
	}
	return Line(sentence)
}

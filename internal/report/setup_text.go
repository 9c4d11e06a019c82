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
	for _, change := range changes {
		line := pad(p.paint(faint, change.Action), labelWidth) + p.path(strings.TrimPrefix(change.Target, filepath.Clean(here)+string(filepath.Separator)))
		if change.Note != "" {
			line += "  " + p.paint(faint, "("+Line(change.Note)+")")
		}
		p.println(line)
	}
}

// Findings prints the results of doctor's checks, each problem with its cure.
func (p *Printer) Findings(findings []setup.Finding) {
	marks := map[setup.Status]string{setup.OK: p.paint(green, "✓"), setup.Warning: p.paint(yellow, "!"), setup.Fault: p.paint(red, "✗")}
	const checkWidth = 11
	count, subjectWidth := map[setup.Status]int{}, 0
	for _, finding := range findings {
		subjectWidth = max(subjectWidth, len(finding.Subject)+2)
	}
	for _, finding := range findings {
		count[finding.Status]++
		p.println(marks[finding.Status] + " " + pad(p.paint(faint, finding.Check), checkWidth) + pad(Line(finding.Subject), subjectWidth) + p.withTildes(finding.Detail))
		if finding.Cure != "" {
			p.println(pad("", checkWidth+2) + p.paint(cyan, "hint: "+p.withTildes(finding.Cure)))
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

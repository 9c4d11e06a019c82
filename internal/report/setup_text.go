package report

import (
	"os"
	"path/filepath"
	"strings"

	"provenance/hook"
)

// Changes prints what an install or an uninstall did.
func (p *Printer) Changes(changes []hook.Change) {
	here, _ := os.Getwd() // without one, paths are just not shortened
	for _, change := range changes {
		line := pad(p.paint(faint, change.Action), labelWidth) + p.path(strings.TrimPrefix(change.Target, filepath.Clean(here)+string(filepath.Separator)))
		if change.Note != "" {
			line += "  " + p.paint(faint, "("+Line(change.Note)+")")
		}
		p.println(line)
	}
}

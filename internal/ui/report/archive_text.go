package report

import (
	"fmt"

	"provenance/internal/session/archive"
)

// Archived prints what a run of archive did, but for its errors and warnings.
func (p *Printer) Archived(result archive.Result) {
	total := result.Added + result.Updated + result.Unchanged + result.OnlyArchived
	if total == 0 {
		if len(result.Errors) == 0 {
			p.println("Nothing to archive: no session has run in this repository.")
		}
		return
	}

	stored := byteSize(result.StoredBytes)
	p.println(fmt.Sprintf("The archive has %s of this repository, in %s.", plural(total, "session"), stored))

	if result.Added+result.Updated == 0 {
		p.field("copied", "nothing new")
	} else {
		copied := byteSize(result.NewBytes)
		p.field("copied", fmt.Sprintf("%d new, %d updated (%s)", result.Added, result.Updated, copied))
	}
	if result.OnlyArchived > 0 {
		p.field("kept", fmt.Sprintf("%d that the agent no longer has", result.OnlyArchived))
	}
	p.field("in", p.path(result.Directory))
}

package setup

import (
	"os"
	"path/filepath"

	"provenance/internal/base/files"
)

// checkJujutsu finds a checkout that is used through jj, which runs none of git's hooks.
func (j *job) checkJujutsu() []Finding {
	const (
		detail = "this repository is used through Jujutsu, which runs no git hooks: " +
			"jj stamps no commit and archives no session, and 'jj git push' shares nothing"
		byHand = "run 'provenance archive' now and then, and 'provenance share push RANGE' after a push"
	)

	dir, err := os.Getwd()
	if err != nil {
		return nil
	}

	for dir = resolved(dir); ; dir = filepath.Dir(dir) {
		hasJujutsu := files.Exists(filepath.Join(dir, ".jj"))
		hasGit := files.Exists(filepath.Join(dir, ".git"))

		switch {
		case hasJujutsu && hasGit:
			return []Finding{warning(detail, "commit and push with git; or "+byHand).about("jujutsu", ".jj")}
		case hasJujutsu:
			fix := "work in a colocated checkout, as 'jj git clone --colocate' makes, and there " + byHand
			return []Finding{fault(detail, fix).about("jujutsu", ".jj")}
		case hasGit || filepath.Dir(dir) == dir:
			return nil
		}
	}
}

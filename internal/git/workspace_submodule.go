package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"provenance/internal/base/files"
)

// IsSubmodule reports whether f is a commit of another repository.
func (f File) IsSubmodule() bool { return f.Mode == submoduleMode }

// FollowSubmodules gives a temporary workspace the submodules that the user's checkout has, each at the commit that
// the last Switch asks for. It leaves alone one that something else has filled.
func (w *Workspace) FollowSubmodules() error {
	if w.checkout != nil || !files.Exists(filepath.Join(w.Top, ".gitmodules")) {
		return nil
	}
	listed, err := w.git("", "ls-files", "--stage", "-z")
	if err != nil {
		return err
	}

	// An entry is "MODE ID STAGE", a tab and the path.
	for _, entry := range splitNUL(listed) {
		label, path, _ := strings.Cut(entry, "\t")
		words := strings.Fields(label)
		if file := (File{Path: path, Mode: words[0], ID: words[1]}); file.IsSubmodule() {
			if err := w.follow(file); err != nil {
				return fmt.Errorf("the submodule %s cannot be checked out at %.7s: %w", path, file.ID, err)
			}
		}
	}
	return nil
}

func (w *Workspace) follow(link File) error {
	submodule := w.submodules[link.Path]
	if submodule == nil {
		source := filepath.Join(w.source, link.Path)
		top := filepath.Join(w.Top, link.Path)
		checkout, found := Locate(source)
		content, _ := os.ReadDir(top) // git has made it
		if !found || !files.IsSame(checkout.Top, source) || len(content) > 0 {
			return nil
		}

		private := filepath.Join(w.private, "submodules", fmt.Sprint(len(w.submodules)))
		submodule = newWorkspace(checkout.GitDir, top, private)
		submodule.source = source
		if err := submodule.useObjectsIn(filepath.Join(checkout.CommonDir, "objects")); err != nil {
			return err
		}
		w.submodules[link.Path] = submodule
	}

	if err := submodule.Switch(link.ID, link.ID); err != nil {
		return err
	}
	return submodule.FollowSubmodules()
}

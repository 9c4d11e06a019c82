package attribution

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/trace/identity"
	"provenance/internal/trace/replay"
)

// dropUnfitting takes out of a plan the edits from unknown directories that do not fit the repository.
func (a *Attributor) dropUnfitting(ctx context.Context, p plan, diff *git.Diff) error {
	for _, place := range p.unproven() {
		fits, err := a.fits(ctx, p, diff, place)
		if err != nil {
			return err
		}

		for i := 0; i < len(p.edits) && !fits; i++ {
			p.edits[i] = slices.DeleteFunc(p.edits[i], func(edit plannedEdit) bool {
				return edit.trust == ifItFits && edit.workplace() == place
			})
		}
	}
	return nil
}

// fits reports whether what a tree did in a directory was done to this repository's files. One file
// may be copied from a project that is much alike, so the others that it edited there count too.
func (a *Attributor) fits(ctx context.Context, p plan, diff *git.Diff, place workplace) (bool, error) {
	counts := map[replay.Fit]int{}
	judged := map[string]bool{}
	for i, file := range diff.Files {
		var edits []*pooledEdit
		for _, edit := range p.edits[i] {
			if edit.workplace() == place {
				edits = append(edits, edit.pooledEdit)
				judged[edit.path] = true
			}
		}

		if len(edits) > 0 && !a.isOfDeeperFile(ctx, diff, edits[0], place.top) {
			counts[replay.FitOf(file.Before, file.After, a.withText(ctx, edits))]++
		}
	}
	if hasSome := counts[replay.Written]+counts[replay.Anchored] > 0; !hasSome || p.isLinked(place.rootID) {
		return hasSome, nil
	}

	others := slices.DeleteFunc(a.editsIn(p.Question, place), func(edit *pooledEdit) bool { return judged[edit.path] })
	if err := a.countFits(ctx, diff, place.top, others, counts); err != nil {
		return false, err
	}

	// A new file may simply be left for a later commit, once the directory is shown to have had our files.
	against := counts[replay.Contradicts]
	if counts[replay.Anchored] == 0 {
		against += counts[replay.Absent]
	}
	return counts[replay.Written]+counts[replay.Anchored] > against, nil
}

// comparedFiles bounds how many of the files that a change leaves alone are compared with a tree's edits.
const comparedFiles = 20

// countFits judges the files that were edited last.
func (a *Attributor) countFits(ctx context.Context, diff *git.Diff, top string, edits []*pooledEdit, counts map[replay.Fit]int) error {
	var names []string
	byName := map[string][]*pooledEdit{}
	for _, edit := range slices.Backward(edits) {
		name := objectName(diff, strings.TrimPrefix(edit.path, top+"/"))
		if byName[name] == nil {
			names = append(names, name)
		}
		byName[name] = slices.Insert(byName[name], 0, edit)
	}

	for object, err := range a.history.Objects(ctx, names[:min(len(names), comparedFiles)]) {
		if err != nil {
			return err
		}
		content := string(object.Data)
		counts[replay.FitOf(content, content, a.withText(ctx, byName[object.Name]))]++
	}
	return nil
}

// isOfDeeperFile reports whether the repository has a file that matches more of an edit's path, so
// that top is one of its directories, and no checkout.
func (a *Attributor) isOfDeeperFile(ctx context.Context, diff *git.Diff, edit *pooledEdit, top string) bool {
	var names []string
	for dir := top; !identity.Contains(dir, edit.member.directory) && dir != path.Dir(dir); {
		dir = path.Dir(dir)
		names = append(names, objectName(diff, strings.TrimPrefix(strings.TrimPrefix(edit.path, dir), "/")))
	}

	for object := range a.history.Objects(ctx, names) { // after an error, the other checks decide
		if object.Type == "blob" {
			return true
		}
	}
	return false
}

// objectName names a file as the change leaves it. Of uncommitted work, git has only the version before.
func objectName(diff *git.Diff, file string) string {
	return cmp.Or(diff.Commit.SHA, "HEAD") + ":" + file
}

// withText returns the whole edits. It leaves out any that a transcript has lost since its outline was read.
func (a *Attributor) withText(ctx context.Context, edits []*pooledEdit) (whole []*activity.Edit) {
	for _, edit := range edits {
		if found := a.sessionOf(ctx, edit).EditAt(edit.index, edit.Seq); found != nil {
			whole = append(whole, found)
		}
	}
	return whole
}

func (a *Attributor) sessionOf(ctx context.Context, edit *pooledEdit) *activity.Session {
	return a.reader.Session(ctx, edit.member.store, edit.member.Session)
}

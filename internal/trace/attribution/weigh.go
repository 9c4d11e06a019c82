package attribution

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/trace/replay"
)

// replayed is what the edits of one file came to.
type replayed struct {
	replay.Result
	// amended are those of the added lines that came in by an amend.
	amended []replay.Line
	// edits are those that were made before the commit, or else have a line in it.
	edits []*activity.Edit
}

// weighing is the attribution of one change in the making.
type weighing struct {
	plan
	diff  *git.Diff
	files []replayed
	// planned and refs lead back from a whole edit.
	planned map[*activity.Edit]plannedEdit
	refs    map[*activity.Edit]Edit
}

var errRewritten = errors.New("a transcript was rewritten while it was being read")

// execute replays the edits of a plan. The diff has the contents of the files that have any.
func (a *Attributor) execute(ctx context.Context, p plan, diff *git.Diff) (*Attribution, error) {
	w := weighing{plan: p, diff: diff, planned: map[*activity.Edit]plannedEdit{}, refs: map[*activity.Edit]Edit{}}
	atWork := map[string]bool{}
	for _, edit := range slices.Concat(p.edits...) {
		atWork[edit.Session.RootID] = atWork[edit.Session.RootID] || edit.timing == inTime
	}

	for i, file := range diff.Files {
		var edits, later []*activity.Edit
		for _, planned := range p.edits[i] {
			session := a.sessionOf(ctx, planned.pooledEdit)
			edit := session.EditAt(planned.index, planned.Seq)
			if edit == nil {
				return nil, cmp.Or(ctx.Err(), errRewritten)
			}
			w.planned[edit] = planned
			w.refs[edit] = Edit{session.RootID, session.ID, session.Name, edit.Seq, edit.Time, planned.index, session.ModelAt(edit.Step)}

			// A file that is written whole may have had all those lines before, unless its tree has been at work on the commit.
			if planned.timing == inTime {
				edits = append(edits, edit)
			} else if !planned.IsWhole || atWork[session.RootID] {
				later = append(later, edit)
			}
		}
		w.files = append(w.files, a.replayFile(file, edits, later))
	}

	return w.attribution(), nil
}

func (a *Attributor) replayFile(file git.FileDiff, edits, later []*activity.Edit) replayed {
	result := replayed{edits: edits}
	if len(file.Hunks) == 0 || file.IsSubmodule() {
		return result
	}

	result.Result = a.replayer.Trace(file, edits)
	result.amended = a.replayer.Amended(file, later, result.Added)
	for _, line := range result.amended {
		result.Added = append(result.Added, line)
		result.edits = append(result.edits, line.Edit)
	}
	slices.SortFunc(result.Added, func(a, b replay.Line) int { return a.Number - b.Number })
	return result
}

// contribution is what one tree has of a change.
type contribution struct {
	Writer
	added, removed []replay.Line
}

// contributions returns, by root, that of each tree which edited the change's files.
func (w *weighing) contributions() map[string]*contribution {
	contributions := map[string]*contribution{}
	contributionOf := func(edit *activity.Edit) *contribution {
		root := edit.Session.RootID
		if contributions[root] == nil {
			contributions[root] = &contribution{Writer: Writer{RootID: root, Agent: edit.Session.Agent}}
		}
		return contributions[root]
	}

	for _, file := range w.files {
		for _, edit := range file.edits {
			if !w.planned[edit].isPattern() {
				contributionOf(edit)
			}
		}
		for _, line := range file.Added {
			c := contributionOf(line.Edit)
			c.added, c.Added = append(c.added, line), c.Added+1
		}
		for _, line := range file.Removed {
			c := contributionOf(line.Edit)
			c.removed, c.Removed = append(c.removed, line), c.Removed+1
		}
		for _, line := range file.amended {
			contributionOf(line.Edit).IsAmended = true
		}
	}
	return contributions
}

// attribution keeps the lines of the trees that are shown to have worked on the change.
func (w *weighing) attribution() *Attribution {
	result := &Attribution{Files: filesOf(w.diff)}
	added, changed := result.Added(), 0
	for _, file := range result.Files {
		changed += file.Added + file.Removed
	}
	isSure := func(line replay.Line) bool { return (line.Proves || line.IsExact) && w.planned[line.Edit].isInWorktree }

	contributions := w.contributions()
	counts := map[string]bool{}
	for _, root := range slices.Sorted(maps.Keys(contributions)) {
		c := contributions[root]
		counts[root] = w.isLinked(root) || slices.ContainsFunc(slices.Concat(c.added, c.removed), isSure) ||
			proves(c.added, added, w.First) || proves(c.removed, changed, w.First)

		if !counts[root] {
			result.Bystanders = append(result.Bystanders, root)
		} else if c.Added+c.Removed > 0 {
			result.Writers = append(result.Writers, c.Writer)
		}
	}
	slices.SortStableFunc(result.Writers, func(a, b Writer) int { return cmp.Or(b.Added-a.Added, b.Removed-a.Removed) })

	w.fillFiles(result, func(edit *activity.Edit) bool { return counts[edit.Session.RootID] })
	return result
}

// proves reports whether the lines that one tree has of a change show that it worked on it, and
// are not there by chance. size counts the lines that they are a part of.
func proves(lines []replay.Line, size int, committed time.Time) bool {
	const few, many = 3, 20

	proving := 0
	var lastEdit int64
	for _, line := range lines {
		if line.Proves {
			proving++
			lastEdit = max(lastEdit, line.Edit.Time)
		}
	}

	// After a day, the lines have had time to be committed elsewhere, and copied from there.
	if committed.Sub(time.UnixMilli(lastEdit)) > 24*time.Hour {
		return proving >= many || (proving >= few && 5*len(lines) >= size)
	}
	return proving >= few || (proving > 0 && 3*len(lines) >= size)
}

// fillFiles writes down the lines and the edits that count.
func (w *weighing) fillFiles(result *Attribution, counts func(*activity.Edit) bool) {
	indexes := map[*activity.Edit]int{}
	indexOf := func(edit *activity.Edit) int {
		if _, isListed := indexes[edit]; !isListed {
			indexes[edit] = len(result.Edits)
			result.Edits = append(result.Edits, w.refs[edit])
		}
		return indexes[edit]
	}
	isDropped := func(line replay.Line) bool { return !counts(line.Edit) }

	for i, found := range w.files {
		file := &result.Files[i]
		added, removed := slices.DeleteFunc(found.Added, isDropped), slices.DeleteFunc(found.Removed, isDropped)
		file.AddedBy, file.RemovedBy = runsOf(added, indexOf), runsOf(removed, indexOf)
		file.AddedFingerprints, file.RemovedFingerprints = fingerprintsOf(added), fingerprintsOf(removed)
		result.HasUntracedLines = result.HasUntracedLines || hasUntracedLines(w.diff.Files[i], slices.Concat(added, removed))

		// An edit by a pattern may not have reached this file.
		for _, edit := range found.edits {
			if counts(edit) && !w.planned[edit].isPattern() && !slices.Contains(file.Edits, indexOf(edit)) {
				file.Edits = append(file.Edits, indexOf(edit))
			}
		}
	}
}

func runsOf(lines []replay.Line, indexOf func(*activity.Edit) int) (runs []Run) {
	for _, line := range lines {
		edit := indexOf(line.Edit)
		if last := len(runs) - 1; last >= 0 && runs[last].Edit == edit && runs[last].Line+runs[last].Count == line.Number {
			runs[last].Count++
		} else {
			runs = append(runs, Run{Line: line.Number, Count: 1, Edit: edit})
		}
	}
	return runs
}

func fingerprintsOf(lines []replay.Line) (fingerprints Fingerprints) {
	for _, line := range lines {
		fingerprints = append(fingerprints, Fingerprint(line.Text))
	}
	return fingerprints
}

func hasUntracedLines(file git.FileDiff, traced []replay.Line) bool {
	tracedCount := 0
	for _, line := range traced {
		if replay.SignificantKey(line.Text) != "" {
			tracedCount++
		}
	}

	for _, hunk := range file.Hunks {
		for _, line := range hunk.Lines {
			if replay.SignificantKey(line[1:]) != "" {
				if tracedCount--; tracedCount < 0 {
					return true
				}
			}
		}
	}
	return false
}

func filesOf(diff *git.Diff) []File {
	files := make([]File, len(diff.Files))
	for i, file := range diff.Files {
		files[i] = File{Path: file.Path, From: file.From, Added: len(file.Added), Removed: len(file.Removed)}
	}
	return files
}

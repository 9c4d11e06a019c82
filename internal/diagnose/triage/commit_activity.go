package triage

import (
	"context"
	"slices"
	"strings"

	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/trace/attribution"
	"provenance/resolver"
)

// A commitActivity is what a commit's transcripts show: who wrote some of its lines, and what was run afterwards.
type commitActivity struct {
	commit resolver.Commit
	// lines are those asked about, the most suspect first.
	lines []rank.Line

	// writers has the edit behind each of the lines, or nil.
	writers []*activity.Edit
	trees   []activity.Tree
	// edits and runs are those of the trees up to the commit, oldest first.
	edits []*activity.Edit
	runs  []checkRun
	// previousCommit is the step at which its sessions made the commit before it, if that is known.
	previousCommit activity.Step
}

func newCommitActivity(commit resolver.Commit, lines []rank.Line) *commitActivity {
	return &commitActivity{commit: commit, lines: lines, writers: make([]*activity.Edit, len(lines))}
}

// readTranscripts fills in the activities. It reads each transcript once.
func readTranscripts(
	ctx context.Context, r *resolver.Resolver, history *git.History, activities []*commitActivity, finder failureFinder,
) error {
	reader := activity.NewReader(ctx, git.Repo{Dir: r.Dir}, r.Store, activity.Rules{Checks: r.Checks})

	for _, a := range activities {
		for _, link := range a.commit.Sessions {
			if link.Status != resolver.Resolved {
				continue
			}

			tree, err := reader.Tree(ctx, link.Store, link.Root.ID)
			if err != nil {
				return err
			}
			end := a.addTree(tree, link)
			a.addRuns(tree.ChecksUpTo(end), finder.shownIn(ctx, link.Store, tree))
		}
	}
	return findWriters(ctx, history, activities)
}

// addTree takes in a tree's edits, and returns its last step that came before the commit.
func (a *commitActivity) addTree(tree activity.Tree, link resolver.Link) (end activity.Step) {
	// Git keeps whole seconds, so the commit may be from the end of its second.
	end = activity.Step{Time: a.commit.Time + 999}
	if call := link.MadeBy; call != nil && tree.Find(call.SessionID) != nil {
		end = activity.Step{Session: &tree.Find(call.SessionID).Session, Seq: call.Seq, Time: call.Time}
	} else if link.Basis == resolver.Edits {
		end.Time = link.Until
	}

	a.trees = append(a.trees, tree)
	a.edits = append(a.edits, tree.EditsUpTo(end)...)

	for _, session := range tree {
		for _, call := range session.Commits {
			isEarlier := link.MadeBy != nil && call.Time < end.Time
			madeNewCommit := !call.Reuses && !call.Failed
			if isEarlier && madeNewCommit && call.Time > a.previousCommit.Time {
				a.previousCommit = call.Step
			}
		}
	}
	return end
}

// findWriters reads only the files that have a line in question, in commits whose sessions made edits.
func findWriters(ctx context.Context, history *git.History, activities []*commitActivity) error {
	hasNothingToMatch := func(a *commitActivity) bool { return len(a.edits) == 0 || len(a.lines) == 0 }
	activities = slices.DeleteFunc(slices.Clone(activities), hasNothingToMatch)

	var ids []string
	for _, a := range activities {
		ids = append(ids, a.commit.SHA)
	}
	commits, err := history.Commits(ctx, ids)
	if err != nil {
		return err
	}
	diffs := history.Diffs(ctx, commits)

	var owners []*commitActivity
	var files []git.FileInCommit
	for _, a := range activities {
		diff := diffs[a.commit.SHA]
		if diff == nil {
			continue
		}
		for _, file := range diff.Files {
			if slices.ContainsFunc(a.lines, func(line rank.Line) bool { return line.File == file.Path }) {
				owners = append(owners, a)
				files = append(files, git.FileInCommit{Commit: diff.Commit, FileDiff: file})
			}
		}
	}
	return history.ReadContents(ctx, files, func(i int, file git.FileDiff) { owners[i].findWritersIn(file) })
}

func (a *commitActivity) findWritersIn(file git.FileDiff) {
	edits := attribution.NewIndex(a.edits).Of(file, func(edit *activity.Edit) bool { return !edit.Place.Foreign })
	traced := attribution.Trace(file, edits)

	for i, line := range a.lines {
		if line.File != file.Path {
			continue
		}

		for _, added := range traced.Added {
			if !line.Removed && added.Number == line.Number {
				a.writers[i] = added.Edit
			}
		}
		// A removed line has no number in the commit's version.
		for _, removed := range traced.Removed {
			if line.Removed && strings.TrimSpace(removed.Text) == line.Text {
				a.writers[i] = removed.Edit
			}
		}
	}
}

package triage

import (
	"context"

	"provenance/internal/diagnose/rank"
	"provenance/internal/session/activity"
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
	// runs are those of the trees up to the commit, oldest first.
	runs []checkRun
	// why explains the most suspect of the lines.
	why []resolver.Quote
	// previousCommit is the step at which its sessions made the commit before it, if that is known.
	previousCommit activity.Step
}

func newCommitActivity(commit resolver.Commit, lines []rank.Line) *commitActivity {
	return &commitActivity{commit: commit, lines: lines, writers: make([]*activity.Edit, len(lines))}
}

// readTranscripts fills in the activities. It reads each transcript once.
func readTranscripts(ctx context.Context, r *resolver.Resolver, activities []*commitActivity, finder failureFinder) error {
	reader := r.NewReader()
	defer reader.Close()

	for _, a := range activities {
		for _, link := range a.commit.Sessions {
			if link.Status != resolver.Resolved {
				continue
			}

			tree, err := reader.Tree(ctx, r.StoreOf(link.Tree), link.Root.ID)
			if err != nil {
				return err
			}
			end := a.addTree(tree, link)
			a.addRuns(tree.ChecksUpTo(end), finder.shownIn(ctx, r.StoreOf(link.Tree), tree))
		}
		a.findWriters()

		line, edit := a.mostSuspect()
		for _, tree := range a.trees {
			if edit != nil && tree.Find(edit.Session.ID) != nil {
				a.why = resolver.Why(ctx, reader, r.StoreOf(a.commit.LinkTo(edit.Session.RootID).Tree), tree, edit, line.Text)
			}
		}
	}
	return nil
}

// addTree returns the tree's last step that came before the commit.
func (a *commitActivity) addTree(tree activity.Tree, link resolver.Link) (end activity.Step) {
	end = activity.Step{Time: link.Until}
	if call := link.MadeBy; call != nil && tree.Find(call.SessionID) != nil {
		end = activity.Step{Session: &tree.Find(call.SessionID).Session, Seq: call.Seq, Time: call.Time}
	}
	a.trees = append(a.trees, tree)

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

// findWriters looks the lines up in the commit's attribution.
func (a *commitActivity) findWriters() {
	for i, line := range a.lines {
		ref := a.commit.Attribution().AddedBy(line.File, line.Number)
		if line.Removed {
			ref = a.commit.Attribution().RemovedLike(line.File, line.Text)
		}

		for _, tree := range a.trees {
			if ref != nil && tree.Find(ref.SessionID) != nil {
				a.writers[i] = tree.Find(ref.SessionID).EditAt(ref.Index, ref.Seq)
			}
		}
	}
}

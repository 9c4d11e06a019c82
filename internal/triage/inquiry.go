package triage

import (
	"context"
	"slices"
	"strings"

	"provenance/internal/activity"
	"provenance/internal/attribution"
	"provenance/internal/cilog"
	"provenance/internal/git"
	"provenance/internal/triage/rank"
	"provenance/resolver"
	"provenance/transcript"
)

// An inquiry asks a commit's transcripts who wrote some of its lines, and what was run afterwards.
type inquiry struct {
	commit resolver.Commit
	lines  []rank.Line

	// writers has the edit behind each of the lines, or nil.
	writers []*activity.Edit
	trees   []activity.Tree
	// edits and runs are those of the trees up to the commit, oldest first.
	edits []*activity.Edit
	runs  []run
	// previousCommit is the step at which its sessions made the commit before it, if that is known.
	previousCommit activity.Step
}

func newInquiry(commit resolver.Commit, lines []rank.Line) *inquiry {
	return &inquiry{commit: commit, lines: lines, writers: make([]*activity.Edit, len(lines))}
}

// readTranscripts answers the inquiries. It reads each transcript once.
func readTranscripts(ctx context.Context, r *resolver.Resolver, history *git.History, inquiries []*inquiry, log logFailures) error {
	reader := activity.NewReader(ctx, git.Repo{Dir: r.Dir}, r.Store, activity.Rules{Checks: r.Checks})

	for _, q := range inquiries {
		for _, link := range q.commit.Sessions {
			if link.Status != resolver.Resolved {
				continue
			}

			tree, err := reader.Tree(ctx, link.Store, link.Root.ID)
			if err != nil {
				return err
			}
			end := q.addTree(tree, link)
			q.addRuns(tree.ChecksUpTo(end), log.shownIn(ctx, link.Store, tree))
		}
	}
	return findWriters(ctx, history, inquiries)
}

// addTree returns the last step of the tree that came before the commit.
func (q *inquiry) addTree(tree activity.Tree, link resolver.Link) (end activity.Step) {
	end = activity.Step{Time: q.commit.Time + 999}
	if call := link.MadeBy; call != nil && tree.Find(call.SessionID) != nil {
		end = activity.Step{Session: &tree.Find(call.SessionID).Session, Seq: call.Seq, Time: call.Time}
	} else if link.Basis == resolver.Edits {
		end.Time = link.Until
	}

	q.trees = append(q.trees, tree)
	q.edits = append(q.edits, tree.EditsUpTo(end)...)

	for _, session := range tree {
		for _, call := range session.Commits {
			isEarlier := link.MadeBy != nil && call.Time < end.Time && !call.Reuses && !call.Failed
			if isEarlier && call.Time > q.previousCommit.Time {
				q.previousCommit = call.Step
			}
		}
	}
	return end
}

func findWriters(ctx context.Context, history *git.History, inquiries []*inquiry) error {
	inquiries = slices.DeleteFunc(slices.Clone(inquiries), func(q *inquiry) bool { return len(q.edits) == 0 || len(q.lines) == 0 })
	var ids []string
	for _, q := range inquiries {
		ids = append(ids, q.commit.SHA)
	}
	commits, err := history.Commits(ctx, ids)
	if err != nil {
		return err
	}
	diffs := history.Diffs(ctx, commits)

	var askers []*inquiry
	var files []git.FileInCommit
	for _, q := range inquiries {
		diff := diffs[q.commit.SHA]
		for i := 0; diff != nil && i < len(diff.Files); i++ {
			if slices.ContainsFunc(q.lines, func(line rank.Line) bool { return line.File == diff.Files[i].Path }) {
				askers = append(askers, q)
				files = append(files, git.FileInCommit{Commit: diff.Commit, FileDiff: diff.Files[i]})
			}
		}
	}
	return history.ReadContents(ctx, files, func(i int, file git.FileDiff) { askers[i].findWritersIn(file) })
}

func (q *inquiry) findWritersIn(file git.FileDiff) {
	edits := attribution.NewIndex(q.edits).Of(file, func(edit *activity.Edit) bool { return !edit.Place.Foreign })
	traced := attribution.Trace(file, edits)

	for i, line := range q.lines {
		for _, added := range traced.Added {
			if line.File == file.Path && !line.Removed && added.Number == line.Number {
				q.writers[i] = added.Edit
			}
		}
		for _, removed := range traced.Removed {
			if line.File == file.Path && line.Removed && strings.TrimSpace(removed.Text) == line.Text {
				q.writers[i] = removed.Edit
			}
		}
	}
}

// origin returns the most suspect line, and the step that wrote it or the lines next to it.
func (q *inquiry) origin() (cilog.Place, Origin) {
	line, edit := q.mostSuspect()
	place := cilog.Place{File: line.File, Line: line.Number}
	if edit == nil {
		return place, Origin{}
	}

	origin := Origin{SessionID: edit.Session.ID, Seq: edit.Seq, Session: *edit.Session, Command: edit.Command}
	if edit.Command == "" {
		origin.Edit = excerpt(edit.Edit, line)
	}
	for _, tree := range q.trees {
		if session := tree.Find(edit.Session.ID); session != nil && session.PromptAt(edit.Step) != nil {
			origin.Prompt = session.PromptAt(edit.Step).Text
			origin.Question = session.PromptAt(edit.Step).Question
		}
		if tree.Find(edit.Session.ID) != nil && edit.Session.ParentID != "" && tree.RequestBehind(edit.Step) != nil {
			origin.Request = tree.RequestBehind(edit.Step).Text
		}
	}
	return place, origin
}

func (q *inquiry) mostSuspect() (rank.Line, *activity.Edit) {
	if len(q.lines) == 0 {
		return rank.Line{}, nil
	}

	first := q.lines[0]
	for i, line := range q.lines {
		// A line further off may be someone else's work, such as a person's in the same commit.
		isBeside := line.File == first.File && (i == 0 || slices.Contains(first.Around, line.Text))
		if isBeside && q.writers[i] != nil {
			return line, q.writers[i]
		}
	}
	return first, nil
}

const (
	excerptLines = 12
	maxEditBytes = 4000
)

// excerpt keeps the part of an edit around a line.
func excerpt(change transcript.Edit, line rank.Line) transcript.Edit {
	// Part of a private key would not be recognised, and so not redacted.
	if strings.Contains(change.Old+change.New, "-----BEGIN ") {
		return transcript.Edit{Path: change.Path}
	}

	before, after := strings.SplitAfter(change.Old, "\n"), strings.SplitAfter(change.New, "\n")
	side := after
	if line.Removed {
		side = before
	}
	at := slices.IndexFunc(side, func(other string) bool { return strings.TrimSpace(other) == line.Text })
	from := max(0, at-excerptLines/2)

	window := func(lines []string) string {
		return cilog.Cut(strings.Join(lines[min(from, len(lines)):min(from+excerptLines, len(lines))], ""), maxEditBytes)
	}
	return transcript.Edit{Path: change.Path, Old: window(before), New: window(after)}
}

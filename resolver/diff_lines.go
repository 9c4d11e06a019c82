package resolver

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"provenance/internal/base/parallel"
	"provenance/internal/git"
	"provenance/internal/trace/attribution"
)

// linesOfBoth merges the two versions of a file.
func linesOfBoth(file git.FileDiff) (lines []tracedLine) {
	before, after := slices.Collect(strings.Lines(file.Before)), slices.Collect(strings.Lines(file.After))
	removed, added := file.Removed, file.Added

	for old, now := 0, 0; old < len(before) || now < len(after); {
		switch {
		case old < len(before) && (now == len(after) || len(removed) > 0 && removed[0] == old+1):
			old, removed = old+1, removed[min(len(removed), 1):]
			lines = append(lines, tracedLine{side: Removed, old: old, new: now, text: before[old-1]})
		case old == len(before) || len(added) > 0 && added[0] == now+1:
			now, added = now+1, added[min(len(added), 1):]
			lines = append(lines, tracedLine{side: Added, old: old, new: now, text: after[now-1]})
		default:
			old, now = old+1, now+1
			lines = append(lines, tracedLine{side: Context, old: old, new: now, text: before[old-1]})
		}
	}
	return lines
}

// attributeTo takes the edits from the one change that the file's diff is of.
func (f tracedFile) attributeTo(commit *tracedCommit) {
	for i, line := range f.lines {
		f.lines[i].commit = commit
		switch line.side {
		case Added:
			f.lines[i].edit = commit.attribution.AddedBy(f.Path, line.new)
		case Removed:
			f.lines[i].edit = commit.attribution.RemovedBy(f.Path, line.old)
		}
	}
}

// attributeRange finds the commit of the range that changed each line, and takes the edit from that.
func (t *tracing) attributeRange(ctx context.Context, diff *git.Diff, traced tracedDiff) error {
	byID := map[string]*tracedCommit{}
	for _, commit := range traced.commits {
		byID[commit.SHA] = commit
	}

	return parallel.Each(ctx, traced.files, func(_ int, file tracedFile) (err error) {
		var sources []git.LineSource
		if len(file.Added) > 0 && !file.IsSubmodule() {
			sources, err = t.history.BlameRange(ctx, traced.base, diff.Commit.SHA, file.Path)
		}

		for i, line := range file.lines {
			if line.side == Added && line.new <= len(sources) && byID[sources[line.new-1].Commit] != nil {
				source := sources[line.new-1]
				file.lines[i].commit = byID[source.Commit]
				file.lines[i].edit = byID[source.Commit].attribution.AddedBy(source.Path, source.Line)
			}
		}
		file.attributeRemoved(traced.commits)
		return err
	})
}

// attributeRemoved gives each removed line to the first of some commits, which are newest first, that removed its text.
func (f tracedFile) attributeRemoved(commits []*tracedCommit) {
	for i, line := range f.lines {
		if line.side != Removed {
			continue
		}

		// A brace or a blank line goes with the line before it.
		if attribution.Fingerprint(line.text) == 0 && i > 0 && f.lines[i-1].side == Removed {
			f.lines[i].commit, f.lines[i].edit = f.lines[i-1].commit, f.lines[i-1].edit
		}
		for _, commit := range slices.Backward(commits) {
			edit := cmp.Or(commit.attribution.RemovedLike(f.Path, line.text), commit.attribution.RemovedLike(f.From, line.text))
			if edit != nil {
				f.lines[i].commit, f.lines[i].edit = commit, edit
				break
			}
		}
	}
}

// blameRemoved gives each removed line its origin, as [Resolver.Blame] tells it for the commit that the change starts from.
func (t *tracing) blameRemoved(ctx context.Context, base string, files []DiffFile) error {
	var lines []*DiffLine
	var sources []git.LineSource
	for _, file := range files {
		if !slices.ContainsFunc(file.Lines, func(line DiffLine) bool { return line.Side == Removed }) {
			continue
		}
		_, all, err := t.history.Blame(ctx, t.attributor.Worktree()+"/"+cmp.Or(file.From, file.File), base)
		if err != nil {
			return err
		}

		for i, line := range file.Lines {
			if line.Side == Removed && line.Line <= len(all) {
				lines, sources = append(lines, &file.Lines[i]), append(sources, all[line.Line-1])
			}
		}
	}

	commits, err := t.traceSources(ctx, sources)
	attributions := map[string]*attribution.Attribution{}
	for _, commit := range commits {
		attributions[commit.SHA] = commit.attribution
	}

	for i, source := range sources {
		lines[i].Origin = &LineOrigin{SHA: source.Commit}
		if edit := attributions[source.Commit].AddedBy(source.Path, source.Line); edit != nil {
			lines[i].Origin.SessionID, lines[i].Origin.Seq = edit.SessionID, edit.Seq
		}
	}
	return err
}

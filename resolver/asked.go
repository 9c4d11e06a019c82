package resolver

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"provenance/internal/parse/prompt"
	"provenance/internal/session/activity"
	"provenance/transcript"
)

func (l *tracedLink) describeRequests(ctx context.Context, t *tracing, commit *tracedCommit) {
	root := l.activity.Root()
	if root == nil {
		return
	}

	edits := l.editsByRequest(commit)
	weights := map[*activity.Prompt]int{}
	for asked, lines := range edits {
		for _, count := range lines {
			weights[asked] += count
		}
	}
	if len(weights) == 0 {
		if last := root.PromptAt(l.end); last != nil {
			l.Requests = []Request{requestOf(last, 0)}
		}
		return
	}

	// A touch-up that was made on the way to committing does not make "commit this" a reason.
	heaviest := slices.Max(slices.Collect(maps.Values(weights)))
	maps.DeleteFunc(weights, func(asked *activity.Prompt, lines int) bool {
		return lines < heaviest && prompt.IsChore(asked.Text)
	})

	for _, asked := range slices.Collect(maps.Keys(weights)) {
		if earlier := root.Explaining(asked); earlier != nil {
			weights[earlier] += 0
		}
	}
	for asked, lines := range weights {
		request := requestOf(asked, lines)
		if len(edits[asked]) > 0 {
			request.Why = Why(ctx, t.reader, t.StoreOf(l.Tree), l.activity, largest(edits[asked]))
		}
		l.Requests = append(l.Requests, request)
	}
	slices.SortFunc(l.Requests, func(a, b Request) int { return cmp.Compare(a.Seq, b.Seq) })
}

// editsByRequest returns the tree's edits in a commit by the prompts behind them, with how many lines each changed.
func (l *tracedLink) editsByRequest(commit *tracedCommit) map[*activity.Prompt]map[*activity.Edit]int {
	lines := map[*activity.Edit]int{}
	var opaque []*activity.Edit
	for file := range commit.attribution.AllFiles() {
		for _, run := range slices.Concat(file.AddedBy, file.RemovedBy) {
			if edit := commit.editOf(run.Edit); edit != nil && edit.Session.RootID == l.Root.ID {
				lines[edit] += run.Count
			}
		}
		for _, index := range slices.Backward(file.Edits) {
			if last := commit.editOf(index); last != nil && last.Session.RootID == l.Root.ID {
				if last.Cut || last.Op == transcript.Delete {
					opaque = append(opaque, last)
				}
				break
			}
		}
	}

	// An edit that does not show its text, as that of a generator, is known only by its file.
	if len(lines) == 0 {
		for _, edit := range opaque {
			lines[edit] = 0
		}
	}

	edits := map[*activity.Prompt]map[*activity.Edit]int{}
	for edit, count := range lines {
		if asked := l.activity.RequestBehind(edit.Step); asked != nil {
			if edits[asked] == nil {
				edits[asked] = map[*activity.Edit]int{}
			}
			edits[asked][edit] = count
		}
	}
	return edits
}

func requestOf(asked *activity.Prompt, lines int) Request {
	return Request{Step: stepOf(asked.Step), Text: asked.Text, Question: asked.Question, Lines: lines}
}

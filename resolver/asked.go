package resolver

import (
	"cmp"
	"maps"
	"slices"

	"provenance/internal/parse/prompt"
	"provenance/internal/session/activity"
	"provenance/transcript"
)

func (l *tracedLink) describeRequests(commit *tracedCommit) {
	root := l.activity.Root()
	if root == nil {
		return
	}

	weights := l.requestWeights(commit)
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
		l.Requests = append(l.Requests, requestOf(asked, lines))
	}
	slices.SortFunc(l.Requests, func(a, b Request) int { return cmp.Compare(a.Seq, b.Seq) })
}

// requestWeights returns the prompts behind the tree's edits in a commit, with how many lines each changed.
func (l *tracedLink) requestWeights(commit *tracedCommit) map[*activity.Prompt]int {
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

	weights := map[*activity.Prompt]int{}
	for edit, count := range lines {
		if asked := l.activity.RequestBehind(edit.Step); asked != nil {
			weights[asked] += count
		}
	}
	return weights
}

func requestOf(asked *activity.Prompt, lines int) Request {
	return Request{Step: stepOf(asked.Step), Text: asked.Text, Question: asked.Question, Lines: lines}
}

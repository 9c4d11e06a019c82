package resolver

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"provenance/internal/session/activity"
	"provenance/sessionstore"
)

// describe fills in what a resolved link's tree says about a commit.
func (l *tracedLink) describe(ctx context.Context, commit *tracedCommit) (err error) {
	if l.Children, err = childrenOf(ctx, l.Tree); err != nil {
		return err
	}

	l.Lines = len(commit.added[l.Root.ID])
	l.describeShape()
	l.describeWork(commit)
	l.describeRequests(commit)
	l.describeChecks(commit)
	l.describeSquashed(commit)
	return nil
}

func childrenOf(ctx context.Context, tree Tree) ([]sessionstore.Session, error) {
	children := []sessionstore.Session{}
	for query := (sessionstore.Query{Parent: sessionstore.ChildrenOf(tree.Root.ID), Limit: 500}); ; {
		page, err := tree.Store.List(ctx, query)
		if err != nil {
			return nil, err
		}
		if children = append(children, page.Data...); page.Cursor.Next == nil {
			break
		}
		query.Cursor = *page.Cursor.Next
	}
	slices.SortFunc(children, func(a, b sessionstore.Session) int {
		return cmp.Or(cmp.Compare(a.Time.Created, b.Time.Created), cmp.Compare(a.ID, b.ID))
	})
	return children, nil
}

func (l *tracedLink) describeShape() {
	parents := map[string]string{}
	for _, session := range l.activity {
		parents[session.ID] = session.ParentID
	}

	l.Subagents = map[string]int{}
	for _, session := range l.activity {
		if parents[session.ParentID] == l.Root.ID {
			l.Subagents[session.ParentID]++
		}
	}

	// The count of steps ends the climb should a damaged store have a loop of parents.
	id := l.makerID()
	for steps := 0; id != l.Root.ID && steps < len(l.activity); steps++ {
		if parents[id] == l.Root.ID {
			l.MadeBy.ChildID = id
		}
		id = parents[id]
	}
}

// makerID is the session that made the commit, or the root if that is not known.
func (l *Link) makerID() string {
	if l.MadeBy == nil {
		return l.Root.ID
	}
	return l.MadeBy.SessionID
}

// lastSecond is the one up to which a tree's tokens count for a commit.
func (l *tracedLink) lastSecond(commit *tracedCommit) int64 {
	if l.endsLate {
		return l.end.Time / 1000
	}
	if isAmend := l.end.Time/1000 > commit.AuthorTime.Unix(); isAmend {
		return commit.CommitTime.Unix()
	}
	return commit.AuthorTime.Unix()
}

func (l *tracedLink) describeWork(commit *tracedCommit) {
	l.Files = map[string][]string{}
	for _, session := range l.activity {
		l.Warnings = append(l.Warnings, session.Warnings...)
		if files := filesOf(session); len(files) > 0 {
			l.Files[session.ID] = files
		}

		turn := session.TurnAt(l.lastSecond(commit))
		l.Usage = l.Usage.Add(turn.Spent)

		var asked *Prompt
		if last := session.PromptAt(l.end); last != nil {
			asked = &Prompt{stepOf(last.Step), last.Text}
		}
		if session.ID == l.Root.ID {
			l.Prompt = asked
		} else if session.ID == l.makerID() {
			l.Task = asked
		}

		if session.ID == l.makerID() {
			l.Model = turn.Model
			l.Stretch = Stretch{SessionID: session.ID, To: cmp.Or(l.end.Seq, turn.Seq)}
			if asked != nil {
				l.Stretch.From = asked.Seq
			}
		}
	}
}

// filesOf returns the files that a session changed with its edit tools, relative to its directory if they lie there.
func filesOf(session *activity.Session) []string {
	directory := filepath.ToSlash(session.Location.Directory) + "/"

	var files []string
	for _, edit := range session.Edits {
		for _, file := range []string{edit.Path, edit.To} {
			if edit.Command == "" && file != "" {
				files = append(files, strings.TrimPrefix(file, directory))
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func stepOf(step activity.Step) Step {
	return Step{SessionID: step.Session.ID, Name: step.Session.Name, Seq: step.Seq, Time: step.Time}
}

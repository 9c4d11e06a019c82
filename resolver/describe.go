package resolver

import (
	"cmp"
	"context"
	"slices"

	"provenance/internal/git"
	"provenance/sessionstore"
)

const maxChecks = 3

// describe fills in what a resolved link's tree says about a commit.
func describe(ctx context.Context, link *Link, commit git.Commit, digests *digests) error {
	var err error
	if link.Children, err = childrenOf(ctx, link.Tree); err != nil {
		return err
	}
	sessions, err := link.Store.Tree(ctx, link.Root.ID)
	if err != nil {
		return err
	}
	tree, err := digests.of(ctx, link.Store, sessions)
	if err != nil {
		return err
	}
	if link.Basis != Evidence {
		counts := func(c candidate) bool { return c.proof != ByTrailer || link.Basis == Trailer }
		if maker, found := madeBy(commit, tree, counts); found {
			link.MadeBy = maker.call()
		}
	}
	// Without the call, the author's time is the best guide: a rebase keeps it.
	second := commit.AuthorTime.Unix()
	end := Step{Time: second*1000 + 999}
	if link.MadeBy != nil {
		end = link.MadeBy.Step
	}
	if end.Time/1000 > second { // the call amended the commit
		second = commit.CommitTime.Unix()
	}
	describeShape(link, sessions)
	describeWork(link, tree, end, second)
	describeChecks(link, tree, end)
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

func describeShape(link *Link, sessions []sessionstore.Session) {
	parents := map[string]string{}
	for _, session := range sessions {
		parents[session.ID] = session.ParentID
	}
	link.Subagents = map[string]int{}
	for _, session := range sessions {
		if parents[session.ParentID] == link.Root.ID {
			link.Subagents[session.ParentID]++
		}
	}
	// The count of steps ends the climb should a damaged store have a loop of parents.
	for id, steps := link.makerID(), 0; id != link.Root.ID && steps < len(sessions); id, steps = parents[id], steps+1 {
		if parents[id] == link.Root.ID {
			link.MadeBy.ChildID = id
		}
	}
}

// makerID is the session that made the commit, or the root if that is not known.
func (l *Link) makerID() string {
	if l.MadeBy == nil {
		return l.Root.ID
	}
	return l.MadeBy.SessionID
}

// upTo reports whether s is end or comes before it. Only within one session is the order exact.
func (s Step) upTo(end Step) bool {
	if s.SessionID == end.SessionID {
		return s.Seq <= end.Seq
	}
	return s.Time <= end.Time
}

func describeWork(link *Link, tree []*digest, end Step, second int64) {
	link.Files = map[string][]string{}
	for _, d := range tree {
		id := d.session.ID
		link.Warnings = append(link.Warnings, d.warnings...)
		if paths := pathsOf(d.edits); len(paths) > 0 {
			link.Files[id] = paths
		}
		var prompt *Prompt
		for i := range d.prompts {
			if d.prompts[i].upTo(end) {
				prompt = new(d.prompts[i])
			}
		}
		var last turn
		for _, t := range d.turns {
			if t.second <= second {
				last = t
			}
		}
		link.Usage = link.Usage.Add(last.spent)
		if id == link.Root.ID {
			link.Prompt = prompt
		} else if id == link.makerID() {
			link.Task = prompt
		}
		if id == link.makerID() {
			link.Model, link.Stretch = last.model, Stretch{SessionID: id, To: cmp.Or(end.Seq, last.seq)}
			if prompt != nil {
				link.Stretch.From = prompt.Seq
			}
		}
	}
}

func describeChecks(link *Link, tree []*digest, end Step) {
	var checks []Check
	for _, d := range tree {
		for _, check := range d.checks {
			if check.upTo(end) {
				checks = append(checks, check)
			}
		}
	}
	slices.SortStableFunc(checks, func(a, b Check) int { return cmp.Compare(a.Time, b.Time) })
	for _, check := range slices.Backward(checks) {
		rerun := slices.ContainsFunc(link.Checks, func(later Check) bool { return later.Command == check.Command })
		if !rerun && len(link.Checks) < maxChecks {
			link.Checks = slices.Insert(link.Checks, 0, check)
		}
	}
	if len(checks) == 0 {
		return
	}
	var later []edit
	for _, d := range tree {
		for _, change := range d.edits {
			if change.upTo(end) && !change.upTo(checks[len(checks)-1].Step) {
				later = append(later, change)
			}
		}
	}
	link.Unchecked = pathsOf(later)
}

func pathsOf(edits []edit) []string {
	var paths []string
	for _, change := range edits {
		paths = append(paths, change.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

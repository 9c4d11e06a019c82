package resolver

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"provenance/internal/base/parallel"
	"provenance/internal/session/activity"
	"provenance/internal/trace/attribution"
	"provenance/internal/trace/reason"
	"provenance/sessionstore"
)

// Quote is text that stands word for word in a step, with … where some is left out.
type Quote = reason.Quote

// Why returns the quotes that best say why an edit of a tree was made. lines, if there are any, are those of it that are asked about.
func Why(ctx context.Context, reader *activity.Reader, store *sessionstore.Store, tree activity.Tree, edit *activity.Edit, lines ...string) []Quote {
	// The count ends the climb should a damaged store have a loop of parents.
	var talks []reason.Talk
	for session := tree.Find(edit.Session.ID); session != nil && len(talks) < len(tree); session = tree.Find(session.ParentID) {
		talks = append(talks, reason.Talk{SessionID: session.ID, Passages: reader.Talk(ctx, store, session.ID)})
	}
	return reason.For(reason.Subject{Edit: edit, Lines: lines}, talks)
}

// largest returns the edit with most lines, and of several, the first.
func largest(lines map[*activity.Edit]int) *activity.Edit {
	return slices.MaxFunc(slices.Collect(maps.Keys(lines)), func(a, b *activity.Edit) int {
		return cmp.Or(lines[a]-lines[b], b.Compare(a.Step), cmp.Compare(b.Path, a.Path), cmp.Compare(b.New, a.New))
	})
}

// Cause is a request that led to some lines of a file or a change.
type Cause struct {
	Request
	RootID string `json:"rootID"`
	Agent  string `json:"agent"`
	// Commits are those that have its lines, oldest first. Work that is not committed is in none.
	Commits []string `json:"commits,omitempty"`
	// Edit is the step that changed most of those lines.
	Edit Step `json:"edit"`
	Tree Tree `json:"-"`
}

// causes gathers lines by the requests behind their edits.
type causes struct {
	*tracing
	byRequest map[causeKey]*gathered
	// omitsReasons leaves out each request's Why, which takes most of the time.
	omitsReasons bool
}

type causeKey struct {
	rootID string
	seq    int64
}

type gathered struct {
	link    *tracedLink
	asked   *activity.Prompt
	commits []*tracedCommit
	lines   map[*activity.Edit]int
	texts   map[*activity.Edit][]string
}

func (t *tracing) newCauses() causes { return causes{tracing: t, byRequest: map[causeKey]*gathered{}} }

// add notes a line, and returns the key of its request. That is zero if the line has no edit, or its tree cannot be read.
func (c causes) add(ctx context.Context, commit *tracedCommit, ref *attribution.Edit, text string) causeKey {
	if ref == nil {
		return causeKey{}
	}
	link := commit.linkTo(ref.RootID)
	if link == nil || link.Status != Resolved {
		return causeKey{}
	}
	if link.activity == nil {
		c.readActivityOf(ctx, link)
	}
	edit := link.editOf(*ref)
	if edit == nil {
		return causeKey{}
	}

	key := causeKey{rootID: ref.RootID}
	asked := link.activity.RequestBehind(edit.Step)
	if asked != nil {
		key.seq = asked.Seq
	}
	if c.byRequest[key] == nil {
		c.byRequest[key] = &gathered{link: link, asked: asked, lines: map[*activity.Edit]int{}, texts: map[*activity.Edit][]string{}}
	}

	g := c.byRequest[key]
	g.lines[edit]++
	g.texts[edit] = append(g.texts[edit], text)
	if commit.SHA != "" && !slices.Contains(g.commits, commit) {
		g.commits = append(g.commits, commit)
	}
	return key
}

// list returns up to so many of the requests with most lines, oldest first.
func (c causes) list(ctx context.Context, most int) (list []Cause, keys []causeKey) {
	sizes, times := map[causeKey]int{}, map[causeKey]int64{}
	for key, g := range c.byRequest {
		times[key] = largest(g.lines).Time
		for _, count := range g.lines {
			sizes[key] += count
		}
	}
	byAge := func(a, b causeKey) int {
		return cmp.Or(cmp.Compare(times[a], times[b]), cmp.Compare(a.rootID, b.rootID), cmp.Compare(a.seq, b.seq))
	}

	keys = slices.SortedFunc(maps.Keys(sizes), func(a, b causeKey) int { return cmp.Or(sizes[b]-sizes[a], byAge(a, b)) })
	keys = keys[:min(len(keys), most)]
	slices.SortFunc(keys, byAge)

	list = make([]Cause, len(keys))
	_ = parallel.Each(ctx, keys, func(i int, key causeKey) error { // the caller looks at ctx
		list[i] = c.causeOf(ctx, c.byRequest[key], sizes[key])
		return nil
	})
	return list, keys
}

func (c causes) causeOf(ctx context.Context, g *gathered, lines int) Cause {
	root, edit := g.link.Root, largest(g.lines)
	cause := Cause{RootID: root.ID, Agent: root.Agent, Edit: stepOf(edit.Step), Tree: g.link.Tree}

	cause.Request = Request{Step: Step{SessionID: root.ID}, Lines: lines}
	if g.asked != nil {
		cause.Request = requestOf(g.asked, lines)
	}
	if !c.omitsReasons {
		cause.Why = Why(ctx, c.reader, c.StoreOf(g.link.Tree), g.link.activity, edit, g.texts[edit]...)
	}

	slices.SortFunc(g.commits, func(a, b *tracedCommit) int { return a.AuthorTime.Compare(b.AuthorTime) })
	for _, commit := range g.commits {
		cause.Commits = append(cause.Commits, commit.SHA)
	}
	return cause
}

package view

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"provenance/internal/privacy"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

const stepsPerPage = 200

// Only names the kind of steps that a session's page lists. Empty means all.
type Only string

// The kinds.
const (
	OnlyPrompts  Only = "prompts"
	OnlyFailures Only = "failures"
	OnlyEdits    Only = "edits"
)

// Kinds lists every [Only].
var Kinds = []Only{"", OnlyPrompts, OnlyFailures, OnlyEdits}

// SessionQuery says which steps of a session a page lists. Every filter but OnlyPrompts also looks in its subagents.
type SessionQuery struct {
	Only Only
	// File takes only the edits of one file, and Text only the steps that hold it.
	File, Text string
	// Step, if set, chooses the page that has this Seq. Page counts from 1.
	Step int64
	Page int
}

// SessionPage is a page of one session's steps, with its tree and its commits.
type SessionPage struct {
	SessionHeading
	Timeline Timeline

	Query SessionQuery
	// Counts has the number of steps that each kind would list, with the query's other filters.
	Counts map[Only]int
	Steps  []Step
	Paging Paging
	// LacksStep is true if the query names a step that is not among those that it lists.
	LacksStep bool
}

// Kinds returns the kinds of step that the page offers to list.
func (SessionPage) Kinds() []Only { return Kinds }

// SessionHeading is the part of a session's page that is not made of events.
type SessionHeading struct {
	Session sessionstore.Session
	Tree    resolver.Tree
	// Members are all the sessions of its tree, the root first.
	Members []Member
	// Commits are the tree's, newest first.
	Commits []resolver.Commit
	// Files are those that this session and its subagents edited.
	Files []EditedFile
	// Problems say what could not be read or searched.
	Problems []string
}

// EditedFile is a path, relative to the session's directory if it lies there, with the number of steps that edit it.
type EditedFile struct {
	Path  string
	Steps int
}

// Session returns a page of a session. heading has the Session, its Tree, and what is known of its Commits.
func (r Reader) Session(ctx context.Context, heading SessionHeading, query SessionQuery) (page SessionPage, err error) {
	tree, id := heading.Tree, heading.Session.ID
	spotlight := SpotlightOnCommits(heading.Commits)
	spotlight.SessionID = id

	if heading.Members, err = r.membersOf(ctx, tree); err != nil {
		return SessionPage{}, err
	}
	outlines := r.outlinesOf(ctx, tree, heading.Members, spotlight.Flags)
	branch := branchOf(outlines, id)
	heading.Files = filesOf(branch)

	page = SessionPage{SessionHeading: privacy.Redacted(ctx, r.Gate, heading), Query: query}
	page.Timeline = r.timelineOf(ctx, tree, outlines, spotlight)

	listed := r.list(ctx, tree, branch, &page)
	if query.Step > 0 {
		place := slices.IndexFunc(listed, func(step Step) bool { return !step.IsOfSubagent && step.Seq >= query.Step })
		page.LacksStep = place < 0 || listed[place].Seq != query.Step
		if place < 0 {
			place = len(listed)
		}
		query.Page = place/stepsPerPage + 1
	}
	listed, page.Paging = pageOf(listed, query.Page, stepsPerPage)

	page.Steps = r.withText(ctx, tree, listed)
	for i, step := range page.Steps {
		page.Steps[i].IsTarget = !step.IsOfSubagent && step.Seq == query.Step
		page.Steps[i].IsOpen = page.Steps[i].IsTarget || query.IsFiltered()
	}
	return page, ctx.Err()
}

// IsFiltered reports whether the query leaves out some steps.
func (q SessionQuery) IsFiltered() bool { return q.Only != "" || q.File != "" || q.Text != "" }

// branchOf returns a session's outline, followed by those of all below it.
func branchOf(outlines []outline, id string) []outline {
	start := slices.IndexFunc(outlines, func(o outline) bool { return o.Session.ID == id })
	if start < 0 {
		return nil
	}

	end := start + 1
	for end < len(outlines) && outlines[end].Depth > outlines[start].Depth {
		end++
	}
	return outlines[start:end]
}

func filesOf(outlines []outline) (files []EditedFile) {
	edits := map[string]int{}
	for _, session := range outlines {
		for _, step := range session.steps {
			for _, path := range step.edited {
				edits[path]++
			}
		}
	}

	for _, path := range slices.Sorted(maps.Keys(edits)) {
		files = append(files, EditedFile{path, edits[path]})
	}
	return files
}

// list fills in the page's counts, and returns the steps that its query takes, without their text.
func (r Reader) list(ctx context.Context, tree resolver.Tree, branch []outline, page *SessionPage) (listed []Step) {
	query := page.Query
	page.Counts = map[Only]int{}

	// The page's files are redacted, and so is each step that has the text: a filter must not confirm a guess at a secret.
	isShownFile := slices.ContainsFunc(page.Files, func(file EditedFile) bool { return file.Path == query.File })
	sessions := map[string]*sessionstore.Session{}
	for i, member := range page.Members {
		sessions[member.Session.ID] = &page.Members[i].Session
	}

	for i, session := range branch {
		holdsText := r.stepsWithText(ctx, tree, session.Session.ID, query.Text)
		started := startsOf(session, page.Members)

		for _, step := range session.steps {
			hasFile := query.File == "" || (isShownFile && slices.Contains(step.edited, query.File))
			if !hasFile || !holdsText(step.Seq) {
				continue
			}

			step.Session, step.Started, step.IsOfSubagent = sessions[session.Session.ID], started[step.Seq], i > 0
			for _, kind := range step.kinds(query) {
				page.Counts[kind]++
				if kind == query.Only {
					listed = append(listed, step.Step)
				}
			}
		}
	}

	// A session's own steps keep their order, even where its clock went back.
	if slices.ContainsFunc(listed, func(step Step) bool { return step.IsOfSubagent }) {
		slices.SortStableFunc(listed, func(a, b Step) int { return cmp.Compare(a.Time, b.Time) })
	}
	return listed
}

// kinds returns the lists that have a step.
func (s outlinedStep) kinds(query SessionQuery) (kinds []Only) {
	if !s.IsOfSubagent || query.File != "" || query.Text != "" {
		kinds = append(kinds, "")
	}
	if !s.IsOfSubagent && s.Asks() {
		kinds = append(kinds, OnlyPrompts)
	}
	if s.hasFailed() {
		kinds = append(kinds, OnlyFailures)
	}
	if len(s.edited) > 0 {
		kinds = append(kinds, OnlyEdits)
	}
	return kinds
}

// stepsWithText returns a test for the steps of a session that hold a text, before and after redaction.
func (r Reader) stepsWithText(ctx context.Context, tree resolver.Tree, id, text string) func(seq int64) bool {
	if text == "" {
		return func(int64) bool { return true }
	}

	filter, found := StepFilter{Text: text}, map[int64]bool{}
	for event, err := range r.Gate.StoreOf(tree).Events(ctx, id) {
		if err != nil {
			break // the timeline tells of it
		}
		found[event.Seq] = filter.Fits(event) && filter.Fits(r.Gate.Event(ctx, tree, event))
	}
	return func(seq int64) bool { return found[seq] }
}

// startsOf returns a session's direct subagents, by the last of its steps that began before each.
func startsOf(parent outline, members []Member) map[int64][]sessionstore.Session {
	started := map[int64][]sessionstore.Session{}
	for _, member := range members {
		if member.Session.ParentID != parent.Session.ID {
			continue
		}
		for _, step := range slices.Backward(parent.steps) {
			if step.Time <= member.Session.Time.Created {
				started[step.Seq] = append(started[step.Seq], member.Session)
				break
			}
		}
	}
	return started
}

// withText reads the events of some outlined steps again, and redacts them.
func (r Reader) withText(ctx context.Context, tree resolver.Tree, outlined []Step) []Step {
	steps := map[string]map[int64]*Step{}
	whole := make([]Step, len(outlined))
	for i, step := range outlined {
		if steps[step.Session.ID] == nil {
			steps[step.Session.ID] = map[int64]*Step{}
		}
		steps[step.Session.ID][step.Seq] = &whole[i]
		whole[i] = step
		whole[i].Event = transcript.Event{Seq: step.Seq, Time: step.Time} // should it be unreadable by now
	}

	for id, unread := range steps {
		for event, err := range r.Gate.StoreOf(tree).Events(ctx, id) {
			if err != nil || len(unread) == 0 {
				break // the timeline tells of it
			}
			if step := unread[event.Seq]; step != nil {
				step.Event = r.Gate.Event(ctx, tree, event)
				delete(unread, event.Seq)
			}
		}
	}
	return whole
}

// Relative takes a directory off the start of a path.
func Relative(path, directory string) string { return strings.TrimPrefix(path, directory+"/") }

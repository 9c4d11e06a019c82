package view

import (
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

// SessionQuery says which steps of a session a page lists.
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
	// Counts has the number of steps of each kind.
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
	// Members are all the sessions of its tree, the root first.
	Members []Member
	// Commits are the tree's, newest first.
	Commits []resolver.Commit
	// Files are those that this session edited.
	Files []EditedFile
	// Problems say what could not be read or searched.
	Problems []string
}

// EditedFile is a path, relative to the session's directory if it lies there, with the number of steps that edit it.
type EditedFile struct {
	Path  string
	Steps int
}

// Session returns a page of a session. heading has the Session, and what is known of its Commits.
func (r Reader) Session(
	ctx context.Context, tree resolver.Tree, heading SessionHeading, query SessionQuery,
) (page SessionPage, err error) {
	spotlight := SpotlightOnCommits(heading.Commits)
	spotlight.SessionID = heading.Session.ID

	page = SessionPage{SessionHeading: heading, Query: query, Counts: map[Only]int{}}
	if page.Members, err = r.membersOf(ctx, tree); err != nil {
		return SessionPage{}, err
	}
	if page.Timeline, err = r.Overview(ctx, tree, spotlight); err != nil {
		return SessionPage{}, err
	}

	// The transcript is read twice, so that only one page of it is held and redacted.
	listed := r.survey(ctx, tree, &page)
	if query.Step > 0 {
		place, isListed := slices.BinarySearch(listed, query.Step)
		page.LacksStep = !isListed
		query.Page = place/stepsPerPage + 1
	}
	listed, page.Paging = pageOf(listed, query.Page, stepsPerPage)

	for event, err := range r.Gate.StoreOf(tree).Events(ctx, heading.Session.ID) {
		if err != nil || len(page.Steps) == len(listed) {
			break // the survey has reported the error
		}
		if slices.Contains(listed, event.Seq) {
			step := r.stepOf(event, spotlight.Flags[StepKey{heading.Session.ID, event.Seq}])
			step.Event = r.Gate.Event(ctx, tree, event)
			step.IsTarget = event.Seq == query.Step
			page.Steps = append(page.Steps, step)
		}
	}

	page.SessionHeading = privacy.Redacted(ctx, r.Gate, page.SessionHeading)
	return page, ctx.Err()
}

// survey counts a session's steps and files for its page, and returns the Seq of each step that the query lists.
func (r Reader) survey(ctx context.Context, tree resolver.Tree, page *SessionPage) (listed []int64) {
	query := page.Query
	directory := page.Session.Location.Directory
	holdsWanted := func(event transcript.Event) bool {
		hasFile := query.File == "" || slices.Contains(EditedPaths(event, directory), query.File)
		return hasFile && StepFilter{Text: query.Text}.Fits(event)
	}

	edits := map[string]int{}
	for event, err := range r.Gate.StoreOf(tree).Events(ctx, page.Session.ID) {
		if err != nil {
			page.Problems = append(page.Problems, err.Error())
			break
		}

		kinds := r.kindsOf(event)
		for _, kind := range kinds {
			page.Counts[kind]++
		}
		for _, path := range EditedPaths(event, directory) {
			edits[path]++
		}

		// A text must also stand in the redacted step, or the filter would confirm a guess at a secret.
		isListed := slices.Contains(kinds, query.Only) && holdsWanted(event)
		if isListed && (query.File != "" || query.Text != "") {
			isListed = holdsWanted(r.Gate.Event(ctx, tree, event))
		}
		if isListed {
			listed = append(listed, event.Seq)
		}
	}

	for _, path := range slices.Sorted(maps.Keys(edits)) {
		page.Files = append(page.Files, EditedFile{path, edits[path]})
	}
	return listed
}

func (r Reader) kindsOf(event transcript.Event) []Only {
	kinds := []Only{""}
	if event.Asks() {
		kinds = append(kinds, OnlyPrompts)
	}
	if event.Failed || r.markOf(event) == MarkFailed {
		kinds = append(kinds, OnlyFailures)
	}
	if isEdit(event) {
		kinds = append(kinds, OnlyEdits)
	}
	return kinds
}

// Relative takes a directory off the start of a path.
func Relative(path, directory string) string { return strings.TrimPrefix(path, directory+"/") }

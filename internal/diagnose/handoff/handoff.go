// Package handoff gathers what a new session must know of one that cannot go on.
package handoff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/git"
	"provenance/resolver"
	"provenance/transcript"
)

// mostCommits is how many of a session's commits a brief lists.
const mostCommits = 10

// Brief tells of some commits or of a whole session. All text in it is untrusted, and none is redacted.
type Brief struct {
	// Finding is what the new session is to fix. It may be empty.
	Finding string
	// Commits are newest first.
	Commits []resolver.Commit

	// Revision names the commits, and Change is their diff. Both are empty for a whole session.
	Revision string
	Change   resolver.Diff
	// IsElsewhere is true if the checkout's history lacks the commits.
	IsElsewhere bool

	// Tree is the whole session, and Talk its prompts with the last reply.
	Tree resolver.Tree
	Talk []transcript.Event
}

// OfCommits returns the brief for a commit or a range, which need not be traced. traced is what it resolves to, and is not empty.
func OfCommits(ctx context.Context, r *resolver.Resolver, revision string, traced resolver.Report, finding string) (Brief, error) {
	change, err := r.Diff(ctx, resolver.Change{Revision: revision})
	if err != nil {
		return Brief{}, err
	}
	change.Commits = nil

	// A name such as HEAD would mean another commit once the new session has made one.
	newest := traced.Commits[0].SHA
	if len(traced.Commits) == 1 {
		revision = newest[:12]
	}

	_, err = git.Repo{Dir: r.Dir}.Line(ctx, "merge-base", "--is-ancestor", newest, "HEAD")
	return Brief{Finding: finding, Commits: traced.Commits, Revision: revision, Change: change, IsElsewhere: err != nil}, nil
}

// OfSession returns the brief for a root session.
func OfSession(ctx context.Context, r *resolver.Resolver, tree resolver.Tree, finding string) (Brief, error) {
	brief := Brief{Finding: finding, Tree: tree}

	var lastReply []transcript.Event
	for event, err := range r.StoreOf(tree).Events(ctx, tree.Root.ID) {
		event.Reasoning = ""
		switch {
		case err != nil:
			return Brief{}, err
		case event.Asks():
			brief.Talk = append(brief.Talk, event)
		case event.Kind == transcript.Reply && event.Text != "":
			lastReply = []transcript.Event{event}
		}
	}
	brief.Talk = append(brief.Talk, lastReply...)

	// Outside a repository, or in another one, there are none to list.
	if log, err := r.Log(ctx, resolver.Selection{Session: tree.Root.ID, Limit: mostCommits}); err == nil {
		brief.Commits = log.Commits
	}
	return brief, ctx.Err()
}

// NamedLines returns the places in some changed lines of a file that the finding names, as in tax/round.go:14.
func (b Brief) NamedLines(file string, lines []resolver.DiffLine) (places []int) {
	var numbers []int
	for _, rest := range strings.Split(b.Finding, file+":")[1:] {
		var number int
		_, _ = fmt.Sscanf(rest, "%d", &number) // no line has the number 0
		numbers = append(numbers, number)
	}

	for i, line := range lines {
		if line.Side != resolver.Context && slices.Contains(numbers, line.Line) {
			places = append(places, i)
		}
	}
	return places
}

// Author returns the root of the session that wrote a line which the finding names, if there is one.
func (b Brief) Author() (tree resolver.Tree, found bool) {
	for _, file := range b.Change.Files {
		for _, i := range b.NamedLines(file.File, file.Lines) {
			if request := file.Lines[i].Request; request > 0 {
				return b.Change.Requests[request-1].Tree, true
			}
		}
	}
	return resolver.Tree{}, false
}

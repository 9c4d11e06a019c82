package triage

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"provenance/internal/cilog"
	"provenance/internal/triage/rank"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

const (
	maxPromptBytes  = 4000
	maxCommandBytes = 2000
)

// An inquiry asks a commit's transcripts who wrote some of its lines, and what was run afterwards.
type inquiry struct {
	commit resolver.Commit
	lines  []rank.Line
	// previousCommit is the step at which its sessions made the commit before it, if that is known.
	previousCommit resolver.Step

	// mutex guards the findings while sessions are read.
	mutex sync.Mutex
	// edits has, for each of the lines, every step that wrote it.
	edits [][]edit
	runs  []run
}

func newInquiry(commit resolver.Commit, lines []rank.Line) *inquiry {
	return &inquiry{commit: commit, lines: lines, edits: make([][]edit, len(lines))}
}

// precedes reports whether a step came before the commit, as one of its sessions saw it.
func (q *inquiry) precedes(step resolver.Step, link resolver.Link) bool {
	switch {
	case link.MadeBy == nil:
		return step.Time <= q.commit.Time+999
	case link.MadeBy.SessionID == step.SessionID:
		return step.Seq <= link.MadeBy.Seq
	}
	return step.Time <= link.MadeBy.Time
}

// A party is an inquiry with its link to one tree.
type party struct {
	*inquiry
	link resolver.Link
}

// readTranscripts answers the inquiries. It reads each transcript once, and keeps only what they ask for.
func readTranscripts(ctx context.Context, inquiries []*inquiry, failures []cilog.Failure, files *cilog.Files) error {
	byRoot := map[string][]party{}
	for _, q := range inquiries {
		for _, link := range q.commit.Sessions {
			if link.Status == resolver.Resolved {
				byRoot[link.Root.ID] = append(byRoot[link.Root.ID], party{q, link})
			}
		}
	}
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for root, parties := range byRoot {
		for _, p := range parties {
			for _, other := range parties {
				if own, made := p.link.MadeBy, other.link.MadeBy; own != nil && made != nil && p.previousCommit.Time < made.Time && made.Time < own.Time {
					p.previousCommit = made.Step
				}
			}
		}
		store := parties[0].link.Store
		sessions, err := store.Tree(ctx, root)
		if err != nil {
			readers.Go(func() error { return err })
		}
		for _, session := range sessions {
			readers.Go(func() error {
				reader := sessionReader{session: session, parties: parties, failures: failures, files: files}
				for event, err := range store.Events(ctx, session.ID) {
					if err != nil {
						break // the link's warnings have the cause
					}
					reader.read(event)
				}
				return ctx.Err()
			})
		}
	}
	err := readers.Wait()
	for _, q := range inquiries {
		slices.SortFunc(q.runs, func(a, b run) int { return compareSteps(a.Step, b.Step) })
	}
	return err
}

func compareSteps(a, b resolver.Step) int {
	return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Seq, b.Seq), cmp.Compare(a.SessionID, b.SessionID))
}

type sessionReader struct {
	session  sessionstore.Session
	parties  []party
	failures []cilog.Failure
	files    *cilog.Files
	prompt   string
}

func (r *sessionReader) read(event transcript.Event) {
	if event.Kind == transcript.Prompt {
		r.prompt = cilog.Cut(event.Text, maxPromptBytes)
	}
	if event.Command == "" && len(event.Edits) == 0 {
		return
	}
	step := resolver.Step{SessionID: r.session.ID, Name: r.session.Name, Seq: event.Seq, Time: event.Time}
	var runs []run
	if resolver.IsCheck(event.Command) && !event.Running() {
		runs = []run{r.newRun(step, event)}
	}
	for _, p := range r.parties {
		if !p.precedes(step, p.link) {
			continue
		}
		p.mutex.Lock()
		p.runs = append(p.runs, runs...)
		for i, line := range p.lines {
			if found, ok := editOf(line, event); ok {
				found.Step, found.origin.Session, found.origin.Prompt = step, r.session, r.prompt
				p.edits[i] = append(p.edits[i], found)
			}
		}
		p.mutex.Unlock()
	}
}

// origin returns the most suspect line, and the step that wrote it or the lines next to it.
func (q *inquiry) origin() (cilog.Place, Origin) {
	place, found := q.mostSuspect()
	if found == nil {
		return place, Origin{}
	}
	origin := found.origin
	origin.SessionID, origin.Seq = found.SessionID, found.Seq
	return place, origin
}

func (q *inquiry) mostSuspect() (cilog.Place, *edit) {
	if len(q.lines) == 0 {
		return cilog.Place{}, nil
	}
	first := q.lines[0]
	for i, line := range q.lines {
		// A line further off may be someone else's work, such as a person's in the same commit.
		if line.File == first.File && (i == 0 || slices.Contains(first.Around, line.Text)) && len(q.edits[i]) > 0 {
			return cilog.Place{File: line.File, Line: line.Number}, lastToWrite(q.edits[i])
		}
	}
	return cilog.Place{File: first.File, Line: first.Number}, nil
}

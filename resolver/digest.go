package resolver

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"provenance/sessionstore"
	"provenance/transcript"
)

const (
	maxPromptBytes  = 4000
	maxCommandBytes = 2000
	maxWarnings     = 10
)

// digest is the little that a report needs of one session. Each list is in the order of Seq.
type digest struct {
	session  sessionstore.Session
	prompts  []Prompt
	checks   []Check
	edits    []edit
	calls    []committingCall
	turns    []turn
	warnings []string
}

type edit struct {
	Step
	path string
}

// turn is the last event up to one of the commits' seconds, with what the session had spent by then.
type turn struct {
	seq, second int64
	model       string
	spent       transcript.Usage
}

// digests reads each transcript once, however many commits it is behind.
type digests struct {
	// seconds are the commits' author and committer times, sorted. Only calls at those times are kept.
	seconds []int64
	known   map[digestKey]*digest
}

type digestKey struct {
	store *sessionstore.Store
	id    string
}

func newDigests(commits []linkedCommit) *digests {
	d := &digests{known: map[digestKey]*digest{}}
	for _, commit := range commits {
		d.seconds = append(d.seconds, commit.AuthorTime.Unix(), commit.CommitTime.Unix())
	}
	slices.Sort(d.seconds)
	return d
}

func (d *digests) of(ctx context.Context, store *sessionstore.Store, sessions []sessionstore.Session) ([]*digest, error) {
	all := make([]*digest, len(sessions))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, session := range sessions {
		key := digestKey{store, session.ID}
		if d.known[key] == nil {
			fresh := &digest{session: session}
			d.known[key] = fresh
			readers.Go(func() error {
				// One unreadable subagent must not cost the answer about the others.
				for event, err := range store.Events(ctx, session.ID) {
					if err != nil {
						fresh.warnings = append(fresh.warnings, err.Error())
						break
					}
					fresh.add(event, d.seconds)
				}
				return ctx.Err()
			})
		}
		all[i] = d.known[key]
	}
	return all, readers.Wait()
}

func (d *digest) add(event transcript.Event, commitSeconds []int64) {
	step := Step{SessionID: d.session.ID, Name: d.session.Name, Seq: event.Seq, Time: event.Time}
	d.addTurn(event, commitSeconds)
	switch {
	case event.Unreadable() && len(d.warnings) < maxWarnings:
		d.warnings = append(d.warnings, event.Text)
	case event.Unreadable():
		d.warnings[maxWarnings-1] = "more lines of session " + d.session.ID + " cannot be read; 'provenance transcript' shows each"
	case event.Kind == transcript.Prompt:
		d.prompts = append(d.prompts, Prompt{step, cut(event.Text, maxPromptBytes)})
		// A call that is still without a result by now was interrupted.
		for i := range d.calls {
			if d.calls[i].last == math.MaxInt64 {
				d.calls[i].last = event.Time / 1000
			}
		}
	case event.Command != "":
		if IsCheck(event.Command) {
			d.checks = append(d.checks, newCheck(step, event))
		}
		if call, ok := newCommittingCall(step, event, commitSeconds); ok {
			call.session = &d.session
			d.calls = append(d.calls, call)
		}
	}
	if !event.Failed {
		for _, change := range event.Edits {
			d.edits = append(d.edits, edit{step, d.shortPath(event.Directory, change.Path)})
		}
	}
}

// addTurn keeps one turn for all the events between two commits, so that memory does not grow with the transcript.
func (d *digest) addTurn(event transcript.Event, commitSeconds []int64) {
	if len(d.turns) == 0 {
		d.turns = []turn{{}}
	}
	current := d.turns[len(d.turns)-1]
	if next, _ := slices.BinarySearch(commitSeconds, current.second); next == len(commitSeconds) || event.Time/1000 <= commitSeconds[next] {
		d.turns = d.turns[:len(d.turns)-1]
	}
	current.seq, current.second, current.model = event.Seq, max(current.second, event.Time/1000), cmp.Or(event.Model, current.model)
	if !event.Copied {
		current.spent = current.spent.Add(event.Usage)
	}
	d.turns = append(d.turns, current)
}

// shortPath returns a path relative to the session's directory, if it lies there.
func (d *digest) shortPath(directory, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(directory, path)
	}
	if relative, err := filepath.Rel(d.session.Location.Directory, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}

// cut returns a copy of at most about limit bytes of text. It cuts between words, since half a
// secret would no longer be recognised, and so not redacted.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	head := strings.ToValidUTF8(text[:limit], "")
	return strings.TrimRightFunc(head, func(r rune) bool { return r > ' ' && r < utf8.RuneSelf }) + "…"
}

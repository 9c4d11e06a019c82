package bisect

import (
	"context"
	"slices"
	"time"
)

// Unless the user gives a timeout, it follows from the longest run that reproduced the failures.
const (
	timeoutFactor   = 10
	shortestTimeout = 2 * time.Minute
	// Code that lacks a line often hangs, and to give up on it costs no verdict.
	shortestNarrowingTimeout = 15 * time.Second
)

// Progress describes a run, or has only a Note.
type Progress struct {
	// Number counts from 1.
	Number  int
	Purpose Purpose
	// Files is a short hash, "checkout" or "changes", and then what was added to that or taken from it.
	Files string
	// Result says how it went. It is empty while the run goes on.
	Result string
	// Note says what the runs so far suggest.
	Note string
}

// A version is the files of a commit, as they are or altered.
type version struct {
	commit string
	// id is the commit, or else the altered tree.
	id    string
	label string
}

// checkout is the user's own files, where they lie.
var checkout = version{id: "checkout", label: "checkout"}

// A runner runs the user's command on versions, and remembers what came of it.
type runner struct {
	Request
	execute func(ctx context.Context, v version, command []string, limit time.Duration) (*run, error)
	// focused is the command that runs only the failing tests, if that shows the same failures.
	focused []string

	lastNote  string
	longest   time.Duration
	all       []*run
	byVersion map[string][]*run
	counts    map[Purpose]int
}

func newRunner(request Request) *runner {
	return &runner{
		Request:   request,
		byVersion: map[string][]*run{},
		counts:    map[Purpose]int{Reproduce: 0, Search: 0, Confirm: 0, Narrow: 0},
	}
}

// run runs the command once. Its progress tells of the failure in question, if there is one yet.
func (r *runner) run(ctx context.Context, v version, purpose Purpose, inQuestion *target) (*run, error) {
	progress := Progress{Number: r.total() + 1, Purpose: purpose, Files: v.label}
	r.Progress(progress)

	missedTest := func(earlier *run) bool { return inQuestion != nil && inQuestion.outcomeIn(earlier, r.all) == notRun }
	isFocused := r.focused != nil && v != checkout && !slices.ContainsFunc(r.byVersion[v.id], missedTest)
	command := r.Command
	if isFocused {
		command = r.focused
	}

	start := time.Now()
	done, err := r.execute(ctx, v, command, r.limit(purpose))
	if err != nil {
		progress.Result = "stopped"
		r.Progress(progress)
		return nil, err
	}
	if purpose == Reproduce {
		r.longest = max(r.longest, time.Since(start))
	}

	done.isFocused = isFocused
	done.buildsFirst = runnerOf(command) == "go" || runnerOf(command) == "pytest"
	r.all = append(r.all, done)
	r.byVersion[v.id] = append(r.byVersion[v.id], done)
	r.counts[purpose]++

	progress.Result = done.summary()
	if inQuestion != nil {
		progress.Result = inQuestion.summaryOf(done, r.all)
	}
	r.Progress(progress)
	return done, nil
}

// total counts the runs, with those of an earlier search.
func (r *runner) total() (runs int) {
	for _, count := range r.counts {
		runs += count
	}
	return runs
}

// note says something once, though several failures lead to it.
func (r *runner) note(text string) {
	if text != r.lastNote {
		r.lastNote = text
		r.Progress(Progress{Note: text})
	}
}

func (r *runner) limit(purpose Purpose) time.Duration {
	switch {
	case r.Timeout > 0 || purpose == Reproduce:
		return r.Timeout
	case purpose == Narrow:
		return max(timeoutFactor*r.longest, shortestNarrowingTimeout)
	}
	return max(timeoutFactor*r.longest, shortestTimeout)
}

// outcome returns what the runs on a version show of a failure, and how many of them show it.
func (r *runner) outcome(t target, v version) (outcome, int) {
	return t.outcomeOf(r.byVersion[v.id], r.all)
}

// try returns the outcome on a version, and runs it only if that is not known.
func (r *runner) try(ctx context.Context, t target, v version, purpose Purpose) (outcome, error) {
	for {
		if found, _ := r.outcome(t, v); found != notRun {
			return found, nil
		}
		if _, err := r.run(ctx, v, purpose, &t); err != nil {
			return notRun, err
		}
	}
}

// repeat runs a version until so many runs tell something, or they disagree, or as many have told nothing.
func (r *runner) repeat(ctx context.Context, t target, v version, runs int) (outcome, error) {
	for {
		found, conclusive := r.outcome(t, v)
		if conclusive >= runs || found == varies {
			return found, nil
		}
		if len(r.byVersion[v.id])-conclusive >= agreeingRuns {
			return untestable, nil
		}
		if _, err := r.run(ctx, v, Confirm, &t); err != nil {
			return notRun, err
		}
	}
}

// lastRun is for a version that has one.
func (r *runner) lastRun(v version) *run {
	runs := r.byVersion[v.id]
	return runs[len(runs)-1]
}

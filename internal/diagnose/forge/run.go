package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"provenance/internal/base/hint"
	"provenance/internal/git"
)

// Latest stands for the current branch's latest failed run.
const Latest = "latest"

const (
	// maxRuns is how far back a branch's runs are searched. GitHub lists no more.
	maxRuns = 1000
	// maxLogs bounds what a red matrix costs. Its jobs mostly fail alike.
	maxLogs = 10
)

// Run is one run of a workflow, or one pipeline.
type Run struct {
	// ID is the number in the run's address.
	ID       int64  `json:"id"`
	Workflow string `json:"workflow"`
	URL      string `json:"url"`
	// SHA is the commit that was tested.
	SHA string `json:"sha"`
	// Branch is the ref of a pull request where the forge does not name that request's branch.
	Branch string `json:"branch"`

	// apiID names the run in the API, and definition the file that says what it runs.
	apiID      int64
	definition string
	state      state
	// pullBase is the tip of the branch that the run's pull request is to go into.
	pullBase string
}

type state int

const (
	// stopped is a run that was cancelled or skipped, and so shows nothing.
	stopped state = iota
	going
	passed
	failed
)

// runSource is one repository's runs on some kind of forge.
type runSource interface {
	run(ctx context.Context, id string) (Run, error)
	// runsOf returns a branch's runs, newest first.
	runsOf(ctx context.Context, branch string) iter.Seq2[Run, error]
	failedJobs(ctx context.Context, run Run) ([]job, error)
	do(ctx context.Context, method, path string, body []byte) (response, error)
}

type job struct{ name, logPath string }

// FailedRun is a run with what it takes to find the cause.
type FailedRun struct {
	Run
	// LastPassed is the last other commit on which the workflow had passed on this branch, and PullBase
	// what the run's pull request builds on. Either may be empty.
	LastPassed, PullBase string
	// Logs are those of the jobs that failed.
	Logs []Log
	// Warnings say what was left out, and what other runs show.
	Warnings []string
}

// Log is the output of a job.
type Log struct {
	Job  string
	Text []byte
}

var errNoRuns = errors.New("has no runs")

// FindFailedRun takes a run's id or address, or [Latest].
func FindFailedRun(ctx context.Context, repo git.Repo, which string) (FailedRun, error) {
	clone, err := readClone(ctx, repo)
	if err != nil {
		return FailedRun{}, err
	}

	places, id := clone.repositories, ""
	switch {
	case which != Latest:
		if places, id, err = clone.placesOf(which); err != nil {
			return FailedRun{}, err
		}
	case clone.branch == "":
		return FailedRun{}, hint.Wrap(errors.New("HEAD is on no branch"), "give the run's id or address")
	}

	var firstErr error
	for _, place := range places {
		source, err := runsAt(ctx, repo, place, clone.repositories[0])
		if err != nil {
			return FailedRun{}, cmp.Or(firstErr, err)
		}

		found, err := findIn(ctx, source, clone.branch, id)
		if !errors.Is(err, errNoRuns) && !errors.Is(err, errRefused) {
			return found, err
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return FailedRun{}, firstErr
}

// findIn takes the run of an id or, without one, the latest of a branch that failed.
func findIn(ctx context.Context, source runSource, branch, id string) (FailedRun, error) {
	var history runHistory
	if id != "" {
		run, err := source.run(ctx, id)
		if err == nil {
			err = run.wantFailed()
		}
		if err != nil {
			return FailedRun{}, err
		}
		history.chosen, branch = run, run.Branch
	}

	for run, err := range source.runsOf(ctx, branch) {
		if err != nil {
			return FailedRun{}, err
		}
		if isComplete := history.add(run); isComplete {
			break
		}
	}
	if id == "" {
		if err := history.wantCurrentFailure(branch); err != nil {
			return FailedRun{}, err
		}
	}

	found := FailedRun{
		Run: history.chosen, LastPassed: history.lastPassed, PullBase: history.chosen.pullBase, Warnings: history.warnings(),
	}
	return found, found.download(ctx, source)
}

func (r Run) wantFailed() error {
	switch r.state {
	case going:
		return hint.Wrap(fmt.Errorf("run %d is still going", r.ID), "try again when it has ended: %s", r.URL)
	case passed:
		return fmt.Errorf("run %d passed", r.ID)
	case stopped:
		return fmt.Errorf("run %d did not fail: it was cancelled, skipped or is waiting for approval", r.ID)
	}
	return nil
}

// runHistory learns from a branch's runs, newest first, which one failed last and what had passed before it.
type runHistory struct {
	// chosen has no ID until a failed run is seen, unless the user named one.
	chosen     Run
	others     []Run
	lastPassed string
}

// add reports whether older runs have nothing more to tell.
func (h *runHistory) add(run Run) (isComplete bool) {
	if run.ID == h.chosen.ID || (h.chosen.ID == 0 && run.state == failed) {
		h.chosen = run
	} else {
		h.others = append(h.others, run)
	}

	if run.ID < h.chosen.ID && h.isPassOfChosen(run) && run.SHA != h.chosen.SHA {
		h.lastPassed = run.SHA
	}
	return h.lastPassed != "" || len(h.others) >= maxRuns
}

func (h *runHistory) isPassOfChosen(run Run) bool {
	return run.state == passed && run.definition == h.chosen.definition
}

func (h *runHistory) isLaterPass(run Run) bool { return run.ID > h.chosen.ID && h.isPassOfChosen(run) }

// wantCurrentFailure does not let a failure that has been fixed stand in for a run that the user is waiting for.
func (h *runHistory) wantCurrentFailure(branch string) error {
	isOver := h.chosen.ID == 0 || slices.ContainsFunc(h.others, h.isLaterPass)
	awaited := slices.IndexFunc(h.others, func(run Run) bool { return run.state == going && run.ID > h.chosen.ID })

	switch {
	case isOver && awaited >= 0:
		return h.others[awaited].wantFailed()
	case h.chosen.ID != 0:
		return nil
	case len(h.others) == 0:
		return hint.Wrap(fmt.Errorf("the branch %s %w", branch, errNoRuns), "push it, or give a run's id or address")
	default:
		return fmt.Errorf("no run of the branch %s has failed", branch)
	}
}

func (h *runHistory) warnings() (warnings []string) {
	if at := slices.IndexFunc(h.others, h.isLaterPass); at >= 0 {
		later := h.others[at]
		warnings = append(warnings, fmt.Sprintf("the later run %d passed, on %.7s", later.ID, later.SHA))
	}

	for _, run := range h.others {
		switch {
		case run.SHA != h.chosen.SHA || h.isLaterPass(run):
		case h.isPassOfChosen(run):
			warnings = append(warnings, fmt.Sprintf("run %d passed on the same commit, so the failure may be flaky", run.ID))
		case run.state == failed && run.definition != h.chosen.definition:
			warnings = append(warnings, fmt.Sprintf("%s failed too, which --ci %d reads", run.Workflow, run.ID))
		}
	}
	return warnings
}

// download gets the logs of the failed jobs.
func (f *FailedRun) download(ctx context.Context, source runSource) error {
	jobs, err := source.failedJobs(ctx, f.Run)
	if err != nil {
		return err
	}
	if len(jobs) == 0 {
		return hint.Wrap(fmt.Errorf("run %d has no failed job, and so no log", f.ID), "its page may say why it failed: %s", f.URL)
	}
	if len(jobs) > maxLogs {
		f.Warnings = append(f.Warnings, fmt.Sprintf("%d jobs failed, and only the logs of the first %d were read", len(jobs), maxLogs))
		jobs = jobs[:maxLogs]
	}

	f.Logs = make([]Log, len(jobs))
	group, ctx := errgroup.WithContext(ctx)
	for i, job := range jobs {
		group.Go(func() error {
			answer, err := source.do(ctx, http.MethodGet, job.logPath, nil)
			f.Logs[i] = Log{Job: job.name, Text: answer.body}

			// The job itself could be read, so "not found" is no refusal here. GitLab has an empty log for an erased one.
			if errors.Is(err, errGone) || answer.status == http.StatusNotFound || (err == nil && len(answer.body) == 0) {
				err := fmt.Errorf("the log of the job %q of run %d has expired or was deleted", job.name, f.ID)
				return hint.Wrap(err, "run the job again, or run the tests here with 'provenance bisect -- COMMAND'")
			}
			return err
		})
	}
	return group.Wait()
}

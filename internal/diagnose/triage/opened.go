package triage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"provenance/internal/base/hint"
	"provenance/internal/diagnose/forge"
	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

// Opened is a range whose commits are at hand until it is closed, also in a shallow clone. It has the steps
// of [Run], for a caller that learns of failures in another way.
type Opened struct {
	Range
	History *git.History
	// Files are those of the last commit.
	Files *cilog.Files

	// Run is the failed run that was asked for, if any.
	Run forge.Run

	resolver *resolver.Resolver
	paths    []string
	unread   []Log
	logged   cilog.Result
	// own are the commits that the range had before it was widened, and nil until then.
	own []git.Commit
}

// Open finds a request's range and logs. Close must follow.
func Open(ctx context.Context, r *resolver.Resolver, request Request) (o *Opened, err error) {
	o = &Opened{History: git.NewHistory(r.Dir, r.NoFetch), resolver: r, unread: request.Logs}

	var run forge.FailedRun
	if request.Run != "" {
		if run, err = o.fetchRun(ctx, request.Run); err != nil {
			return nil, err
		}
	}

	switch {
	case request.Range != "":
		o.Range, err = readRange(ctx, o.History, request.Range, FromArgument)
	case request.Run != "":
		o.Range, err = runRange(ctx, o.History, run)
	default:
		o.Range, err = checkoutRange(ctx, o.History)
	}
	if err == nil {
		o.paths, err = o.History.Files(ctx, o.Tip)
	}
	if err != nil {
		o.Close()
		return nil, err
	}

	o.Files = cilog.NewFiles(o.paths)
	return o, nil
}

// fetchRun adds the logs of a failed run.
func (o *Opened) fetchRun(ctx context.Context, which string) (forge.FailedRun, error) {
	if o.resolver.NoFetch {
		return forge.FailedRun{}, hint.Wrap(errors.New("a run cannot be read without the network"), "leave out --no-fetch")
	}
	clone := git.Repo{Dir: o.resolver.Dir}
	run, err := forge.FindFailedRun(ctx, clone, which)
	if err != nil {
		return forge.FailedRun{}, err
	}

	o.Run, o.logged.Warnings = run.Run, run.Warnings
	if lookUp(ctx, clone, run.SHA) == "" {
		o.logged.Warnings = append(o.logged.Warnings, fmt.Sprintf("the run tested %.7s, which this clone lacks; fetch it before you work on it", run.SHA))
	}
	for _, log := range run.Logs {
		o.unread = append(o.unread, Log{Name: "the log of " + log.Job, Reader: bytes.NewReader(log.Text)})
	}
	return run, nil
}

// Close discards what was fetched.
func (o *Opened) Close() { o.History.Close() }

// Commits returns the commits of the range, with the last one first.
func (o *Opened) Commits(ctx context.Context) ([]git.Commit, error) {
	if o.Base == "" {
		return o.History.Commits(ctx, []string{o.Tip})
	}
	return o.History.Between(ctx, []string{o.Base}, []string{o.Tip})
}

// ReadLogs returns what all the logs say together. Only the first call reads them.
func (o *Opened) ReadLogs() (cilog.Result, error) {
	all := &o.logged
	for _, log := range o.unread {
		result, err := cilog.Parse(log, o.Files)
		if err != nil {
			return cilog.Result{}, fmt.Errorf("read %s: %w", log.Name, err)
		}

		all.Failures = withNew(all.Failures, result.Failures)
		all.Flaky = withNew(all.Flaky, result.Flaky)
		for _, warning := range result.Warnings {
			all.Warnings = append(all.Warnings, log.Name+": "+warning)
		}
	}
	o.unread = nil
	return *all, nil
}

// withNew adds the failures that no earlier log had. The jobs of a matrix mostly fail alike.
func withNew(known, failures []cilog.Failure) []cilog.Failure {
	type key struct{ test, where, message string }
	isKnown := map[key]bool{}
	for _, f := range known {
		isKnown[key{f.Test, f.Where(), f.Message}] = true
	}
	return append(known, slices.DeleteFunc(failures, func(f cilog.Failure) bool {
		return isKnown[key{f.Test, f.Where(), f.Message}]
	})...)
}

// Rank ranks the commits by what ties them to the failures.
func (o *Opened) Rank(ctx context.Context, logged cilog.Result) (Report, error) {
	report := Report{
		Range: o.Name, RangeFrom: o.From, Run: o.Run, Failures: []Failure{},
		Flaky: append([]cilog.Failure{}, logged.Flaky...), Warnings: slices.Clone(logged.Warnings),
	}
	for _, failure := range logged.Failures {
		report.Failures = append(report.Failures, Failure{Failure: failure, Suspects: []string{}})
	}

	var err error
	if report.Traced, err = o.resolver.Resolve(ctx, o.Revision()); err != nil {
		return Report{}, err
	}
	commits := report.Traced.Commits
	ranking, err := report.weigh(ctx, o.History.Repo, commits, o.paths, logged.Failures)
	if err != nil {
		return Report{}, err
	}

	activities := make([]*commitActivity, len(commits))
	for i, commit := range commits {
		activities[i] = newCommitActivity(commit, ranking.Suspicions[i].Lines)
	}
	if len(report.Failures) > 0 {
		finder := newFailureFinder(logged.Failures, o.Files)
		if err := readTranscripts(ctx, o.resolver, activities, finder); err != nil {
			return Report{}, err
		}
	}

	report.addSuspects(activities, ranking, o.priorOf)
	report.giveVerdict()
	return report, nil
}

// Question asks which edit wrote some lines of a commit. The first line counts most.
type Question struct {
	Commit resolver.Commit
	Lines  []rank.Line
}

// Attribute answers questions about lines that cause a failure, as [Blame] would.
func (o *Opened) Attribute(ctx context.Context, questions []Question, failure cilog.Failure) ([]Attribution, error) {
	activities := make([]*commitActivity, len(questions))
	for i, question := range questions {
		activities[i] = newCommitActivity(question.Commit, question.Lines)
	}

	finder := newFailureFinder([]cilog.Failure{failure}, o.Files)
	if err := readTranscripts(ctx, o.resolver, activities, finder); err != nil {
		return nil, err
	}

	answers := make([]Attribution, len(questions))
	for i, a := range activities {
		answers[i] = a.attribution()
	}
	return answers, nil
}

package bisect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"provenance/internal/base/hint"
	"provenance/internal/diagnose/triage"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

// Request is what to bisect. Logs are optional.
type Request struct {
	triage.Request
	// Command is a program and its arguments. It runs where the resolver's directory lies in the workspace.
	Command []string
	// Setup, if set, is run by sh each time that the files have changed.
	Setup string
	// InPlace runs them in the user's checkout, and not in a temporary worktree.
	InPlace bool
	// Timeout limits each run. Zero means no limit on the first, and one that follows from it on the others.
	Timeout time.Duration
	// Progress is told of each run before and after it.
	Progress func(Progress)
}

// A bisection is one call of [Run].
type bisection struct {
	opened *triage.Opened
	// commits are those of the range, at the indexes that they have in graph.
	commits []git.Commit
	graph   *graph
	runner  *runner
	// ranking has a failure for each target.
	ranking triage.Report
	// narrowings are by guilty commit, so that its failures share their runs.
	narrowings map[string]*narrowing
}

// Run gives each failure a verdict. It has put the files back when it returns, also after ctx has ended.
func Run(ctx context.Context, r *resolver.Resolver, request Request) (report Report, err error) {
	user := git.Repo{Dir: r.Dir}
	prefix, err := user.Line(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return Report{}, err
	}

	opened, err := triage.Open(ctx, r, request.Range)
	if err != nil {
		return Report{}, err
	}
	defer opened.Close()

	logged, err := opened.ReadLogs(request.Logs)
	if err != nil {
		return Report{}, err
	}

	commits, err := opened.Commits(ctx)
	if err != nil {
		return Report{}, err
	}
	fork, _ := opened.History.Line(ctx, "merge-base", opened.Base, opened.Tip) // a first commit has none
	b := &bisection{
		opened:     opened,
		commits:    commits,
		graph:      newGraph(commits, fork),
		narrowings: map[string]*narrowing{},
	}

	workspace, err := b.openWorkspace(ctx, user, request.InPlace)
	if err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()

	b.runner = &runner{
		Request:   request,
		workspace: workspace,
		prefix:    prefix,
		files:     opened.Files,
		byVersion: map[string][]*run{},
		counts:    map[Purpose]int{Reproduce: 0, Search: 0, Confirm: 0, Narrow: 0},
	}
	findings, err := b.judge(ctx, logged.Failures)
	if err != nil {
		return Report{}, err
	}
	return b.report(findings, logged), nil
}

func (b *bisection) openWorkspace(ctx context.Context, user git.Repo, inPlace bool) (*git.Workspace, error) {
	history := b.opened.History

	// A shallow clone can end with the first commit of the range.
	boundary := b.graph.ids[b.graph.inRange:]
	present, err := history.Commits(ctx, boundary)
	if err == nil && len(present) < len(boundary) {
		err = history.Deepen(ctx, 1, boundary...)
	}
	if err != nil {
		return nil, err
	}

	if inPlace {
		return history.BorrowCheckout(ctx, user, b.graph.ids)
	}
	return history.NewWorkspace(ctx, user)
}

// judge finds the failures, then the guilty commit of each, and then the guilty part of that.
func (b *bisection) judge(ctx context.Context, logged []cilog.Failure) ([]Finding, error) {
	targets, err := b.reproduce(ctx, logged)
	if err != nil {
		return nil, err
	}

	failures := make([]cilog.Failure, len(targets))
	for i, t := range targets {
		failures[i] = t.Failure
	}
	if b.ranking, err = b.opened.Rank(ctx, cilog.Result{Failures: failures}); err != nil {
		return nil, err
	}

	findings, err := b.verdicts(ctx, targets)
	if err != nil {
		return nil, err
	}

	for i, t := range targets {
		guilty := slices.Index(b.graph.ids, findings[i].SHA)
		// A first commit has no parent whose lines could be put back.
		if guilty == none || len(b.commits[guilty].Parents) == 0 {
			continue
		}
		if err := b.narrow(ctx, b.commits[guilty], t, &findings[i]); err != nil {
			return nil, err
		}
	}
	return findings, nil
}

// verdicts returns a finding for each target. A run for a later one can show an earlier one to be flaky,
// so all are judged again until none needs a run.
func (b *bisection) verdicts(ctx context.Context, targets []target) ([]Finding, error) {
	findings := make([]Finding, len(targets))
	for {
		runsBefore := len(b.runner.all)

		for i, t := range targets {
			chances := b.graph.chances(b.ranking.Failures[i].Score)
			s := search{graph: b.graph, runner: b.runner, target: t, chances: chances}

			finding, err := s.verdict(ctx)
			if err != nil {
				return nil, err
			}
			findings[i] = finding
		}

		if len(b.runner.all) == runsBefore {
			return findings, nil
		}
	}
}

// reproduce runs the last commit. It does so again for as long as a failure may yet show.
func (b *bisection) reproduce(ctx context.Context, logged []cilog.Failure) ([]target, error) {
	last := version{commit: b.graph.ids[tip]}

	var targets []target
	for range agreeingRuns {
		done, err := b.runner.run(ctx, last, Reproduce, nil)
		if err != nil {
			return nil, err
		}
		if done.obstacle != "" {
			return nil, b.explainObstacle(done)
		}

		targets = targetsOf(logged, b.runner.all)
		hasOnlyPassed := func(t target) bool {
			result, _ := b.runner.outcome(t, last)
			return result == passes
		}
		if !slices.ContainsFunc(targets, hasOnlyPassed) {
			break
		}
	}
	return targets, nil
}

func (b *bisection) explainObstacle(done *run) error {
	err := fmt.Errorf("the last commit of the range, %.7s, cannot be tested: %s", b.graph.ids[tip], done.obstacle)
	if b.runner.InPlace {
		return hint.Wrap(err, "give a program and its arguments; for a line of shell, write -- sh -c 'LINE'")
	}
	return hint.Wrap(err, "the worktree has only committed files: name others by their whole path, or use --in-place; "+
		"for a line of shell, write -- sh -c 'LINE'")
}

// narrow gives a finding its changes. A merge is compared with its first parent.
func (b *bisection) narrow(ctx context.Context, guilty git.Commit, t target, finding *Finding) error {
	n := b.narrowings[guilty.SHA]
	if n == nil {
		parts, err := partsOf(ctx, b.opened.History.Repo, guilty.Parents[0], guilty.SHA)
		if err != nil {
			return err
		}

		n = &narrowing{runner: b.runner, commit: guilty.SHA, parts: parts}
		for _, suspect := range b.ranking.Suspects {
			if suspect.SHA == guilty.SHA {
				n.lead = suspect.Place
			}
		}
		b.narrowings[guilty.SHA] = n
	}

	cure, err := n.narrow(ctx, t, finding)
	if err == nil && len(cure) > 0 {
		finding.Changes, err = changesOf(ctx, b.opened, b.ranking.Traced.Commits, guilty, cure, t.Failure)
	}
	return err
}

func (b *bisection) report(findings []Finding, logged cilog.Result) Report {
	report := Report{
		Range:     b.ranking.Range,
		RangeFrom: b.ranking.RangeFrom,
		Runs:      len(b.runner.all),
		RunsTo:    b.runner.counts,
		Failures:  findings,
		Commits:   []resolver.Commit{},
		Warnings:  logged.Warnings,
	}

	for _, commit := range b.ranking.Traced.Commits {
		if slices.ContainsFunc(findings, func(finding Finding) bool { return finding.SHA == commit.SHA }) {
			report.Commits = append(report.Commits, commit)
		}
	}

	first := b.runner.all[0]
	if first.succeeded() && cilog.VerdictOf(first.ending).Failure != "" {
		const warning = "the command prints a failure but exits with 0, which counts as passing; " +
			"a pipe may hide its exit code"
		report.Warnings = append(report.Warnings, warning)
	}
	return report
}

package bisect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"provenance/internal/diagnose/triage"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

// Request is what to bisect. Logs are optional.
type Request struct {
	Subject triage.Request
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

// earlierCommits is how far a default range is widened for a failure that is older than it.
const earlierCommits = 100

// A bisection is the search of one range.
type bisection struct {
	resolver *resolver.Resolver
	opened   *triage.Opened
	graph    *graph
	testbed  *testbed
	runner   *runner
	// startsInCheckout is true if the checkout has the last commit, and needs no setup.
	startsInCheckout bool
	spareRuns        int
	// ranking has a failure for each target.
	ranking triage.Report
	// uncommitted has the sessions behind the checkout's changes.
	uncommitted resolver.Commit

	// Failures share the parts of a commit, by parent and commit, and the narrowings, by parent and version.
	parts      map[[2]int][]part
	narrowings map[[2]string]*narrowing
}

// Run gives each failure a verdict. It has put the files back when it returns, also after ctx has ended.
// The report can have warnings even with an error.
func Run(ctx context.Context, r *resolver.Resolver, request Request) (Report, error) {
	opened, err := triage.Open(ctx, r, request.Subject)
	if err != nil {
		return Report{}, err
	}
	defer opened.Close()

	first := newRunner(request)
	report, err := runOn(ctx, r, opened, first)
	if err != nil || report.count(BeforeRange) == 0 || !opened.Widen(ctx, earlierCommits) {
		return report, err
	}
	return runFurtherBack(ctx, r, opened, first, report)
}

// runFurtherBack searches a range that has been widened since a first runner gave its report.
func runFurtherBack(ctx context.Context, r *resolver.Resolver, opened *triage.Opened, first *runner, report Report) (Report, error) {
	first.note("the failure is older than " + report.Range + ", so the search goes further back")
	second := newRunner(first.Request)
	second.counts = first.counts
	wider, err := runOn(ctx, r, opened, second)
	warnings := slices.Compact(slices.Sorted(slices.Values(append(wider.Warnings, report.Warnings...))))

	// Old commits may not run with what is installed now, which leaves the first verdicts as true as they were.
	if wider.count(Undecided) <= report.count(Undecided) {
		report = wider
	}
	report.Runs, report.RunsTo, report.Warnings = second.total(), second.counts, warnings
	return report, err
}

func runOn(ctx context.Context, r *resolver.Resolver, opened *triage.Opened, runner *runner) (report Report, err error) {
	commits, err := opened.Commits(ctx)
	if err != nil {
		return Report{}, err
	}
	fork, _ := opened.History.Line(ctx, "merge-base", opened.Base, opened.Tip) // a first commit has none
	b := &bisection{
		resolver: r, opened: opened, graph: newGraph(commits, fork), runner: runner,
		parts: map[[2]int][]part{}, narrowings: map[[2]string]*narrowing{},
	}

	user := git.Repo{Dir: r.Dir}
	workspace, err := b.openWorkspace(ctx, user)
	if err != nil {
		return Report{}, err
	}
	defer func() {
		err = errors.Join(err, workspace.Close())
		report.Warnings = append(report.Warnings, warningsOf(workspace.Saved())...)
	}()

	if err := b.prepare(ctx, user, workspace); err != nil {
		return Report{}, err
	}
	if err := b.addUncommitted(ctx, commits, fork); err != nil {
		return Report{}, err
	}

	opened.Files = b.testbed.inWorkspace.files
	logged, err := opened.ReadLogs()
	if err != nil {
		return Report{}, err
	}
	findings, err := b.judge(ctx, logged.Failures)
	if err != nil {
		return Report{}, err
	}
	return b.report(findings, logged), nil
}

func (b *bisection) openWorkspace(ctx context.Context, user git.Repo) (*git.Workspace, error) {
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

	if b.runner.InPlace {
		return history.BorrowCheckout(ctx, user, b.graph.ids)
	}
	return history.NewWorkspace(ctx, user)
}

func (b *bisection) prepare(ctx context.Context, user git.Repo, workspace *git.Workspace) error {
	paths, err := b.opened.History.Files(ctx, b.opened.Tip)
	if err != nil {
		return err
	}
	head, _ := user.CommitID(ctx, "HEAD") // a new branch has none
	endsAtHead := head == b.opened.Tip

	if b.testbed, err = newTestbed(ctx, user, workspace, b.runner.Request, paths, endsAtHead); err != nil {
		return err
	}
	b.runner.execute = b.testbed.execute
	b.startsInCheckout = endsAtHead && b.testbed.checkout != "" && !b.runner.InPlace && b.runner.Setup == ""
	return b.testbed.learnTrees(ctx, b.graph.ids)
}

// addUncommitted makes the checkout's changes one more commit.
func (b *bisection) addUncommitted(ctx context.Context, commits []git.Commit, fork string) error {
	if len(b.testbed.uncommitted) == 0 {
		return nil
	}
	id, err := b.testbed.workspace.CommitCheckout(b.opened.Tip, b.testbed.uncommitted)
	if err != nil {
		return fmt.Errorf("read the uncommitted changes: %w", err)
	}

	// They are traced now, since work on them may go on during the runs.
	if b.uncommitted, err = b.resolver.ResolveUncommitted(ctx, false); err != nil {
		return err
	}
	b.uncommitted.Subject = "Uncommitted changes"

	b.graph = newGraph(append([]git.Commit{{SHA: id, Parents: []string{b.opened.Tip}}}, commits...), fork)
	b.graph.hasUncommitted = true
	return b.testbed.learnTrees(ctx, b.graph.ids)
}

// judge finds the failures, and gives each its verdict.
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

	searches := make([]*search, len(targets))
	findings := make([]Finding, len(targets))
	for i, t := range targets {
		// Failures tend to have one cause.
		score := func(sha string) float64 {
			if slices.ContainsFunc(findings[:i], func(earlier Finding) bool { return earlier.SHA == sha }) {
				return 10
			}
			return b.ranking.Failures[i].Score(sha)
		}
		if searches[i], err = b.newSearch(ctx, t, score); err != nil {
			return nil, err
		}
		if findings[i], err = b.verdict(ctx, searches[i]); err != nil {
			return nil, err
		}
	}

	// The runs for a later failure can show an earlier one to be flaky.
	for i, s := range searches {
		if findings[i].Verdict != Flaky && s.variesOn() != "" {
			if findings[i], err = s.compareRates(ctx); err != nil {
				return nil, err
			}
		}
	}
	return findings, nil
}

func (b *bisection) newSearch(ctx context.Context, t target, score func(sha string) float64) (*search, error) {
	s := &search{graph: b.graph, runner: b.runner, target: t, spareRuns: b.spareRuns}
	s.findTest = func(ctx context.Context, commit int) (*carriedTest, error) { return b.testIn(ctx, commit, t) }

	test, err := b.newTest(ctx, t)
	s.carry(test)

	// Triage has not seen the uncommitted changes. Code among them is more suspect than all the commits together.
	s.chances = b.graph.chances(func(sha string) float64 {
		if sha != b.graph.ids[tip] || !b.graph.hasUncommitted {
			return score(sha)
		}
		if test != nil && test.origin == tip && !test.cameWithCode {
			return 0
		}
		return 2
	})
	return s, err
}

func (b *bisection) verdict(ctx context.Context, s *search) (Finding, error) {
	finding, commit, err := s.verdict(ctx, b.narrow)
	if err != nil || commit == none {
		return finding, err
	}
	if finding.Verdict == BeforeRange {
		err := b.questionOlder(ctx, s, commit, &finding)
		return finding, err
	}

	changed, err := b.changedSince(ctx, commit)
	if stale := b.notFollowed(changed); len(stale) > 0 {
		finding.add("later commits change %s, and every run had what is installed now; --setup can follow that", listOf(stale))
	}
	return finding, err
}

func (b *bisection) report(findings []Finding, logged cilog.Result) Report {
	report := Report{
		Range:     b.ranking.Range,
		RangeFrom: b.ranking.RangeFrom,
		Run:       b.opened.Run,
		Runs:      b.runner.total(),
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

func warningsOf(saved []git.SavedFile) (warnings []string) {
	var kept []string
	for _, file := range saved {
		if file.Copy == "" {
			kept = append(kept, file.Path)
		} else {
			warnings = append(warnings, fmt.Sprintf("%s was changed during the runs; that version is in %s", file.Path, file.Copy))
		}
	}

	if len(kept) > 0 {
		warnings = append(warnings, "changed during the runs, which may have affected them, and kept: "+listOf(kept))
	}
	return warnings
}

package triage

import (
	"context"
	"fmt"
	"slices"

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

	resolver *resolver.Resolver
	paths    []string
}

// Open takes the argument of [ChooseRange]. Close must follow.
func Open(ctx context.Context, r *resolver.Resolver, argument string) (*Opened, error) {
	o := &Opened{History: git.NewHistory(r.Dir, r.NoFetch), resolver: r}

	var err error
	o.Range, err = ChooseRange(ctx, o.History, argument)
	if err == nil {
		o.paths, err = rank.FilesAt(ctx, o.History.Repo, o.Tip)
	}
	if err != nil {
		o.Close()
		return nil, err
	}

	o.Files = cilog.NewFiles(o.paths)
	return o, nil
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

// ReadLogs returns what all the logs say together.
func (o *Opened) ReadLogs(logs []Log) (cilog.Result, error) {
	var all cilog.Result
	for _, log := range logs {
		result, err := cilog.Parse(log, o.Files)
		if err != nil {
			return cilog.Result{}, fmt.Errorf("read %s: %w", log.Name, err)
		}

		all.Failures = append(all.Failures, result.Failures...)
		all.Flaky = append(all.Flaky, result.Flaky...)
		for _, warning := range result.Warnings {
			all.Warnings = append(all.Warnings, log.Name+": "+warning)
		}
	}
	return all, nil
}

// Rank ranks the commits by what ties them to the failures.
func (o *Opened) Rank(ctx context.Context, logged cilog.Result) (Report, error) {
	report := Report{
		Range: o.Name, RangeFrom: o.From, Failures: []Failure{},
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

	report.addSuspects(activities, ranking)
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

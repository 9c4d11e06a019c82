package triage

import (
	"context"
	"fmt"
	"io"
	"strings"

	"provenance/internal/cilog"
	"provenance/internal/git"
	"provenance/internal/triage/rank"
	"provenance/resolver"
)

// Request is what to triage.
type Request struct {
	// Range is A..B or one commit. Empty means the CI job's own range, or else the unpushed commits.
	Range string
	Logs  []Log
}

// Log is a job's output or a JUnit file.
type Log struct {
	// Name is for messages.
	Name string
	io.Reader
}

// Run ranks the commits of a range by what ties them to the failures in the logs.
func Run(ctx context.Context, r *resolver.Resolver, request Request) (Report, error) {
	history := git.NewHistory(r.Dir, r.NoFetch)
	defer history.Close()
	chosen, err := ChooseRange(ctx, history, request.Range)
	if err != nil {
		return Report{}, err
	}
	report := Report{Range: chosen.Name, RangeFrom: chosen.From, Failures: []Failure{}, Flaky: []cilog.Failure{}}
	paths, err := rank.FilesAt(ctx, history.Repo, chosen.Tip)
	if err != nil {
		return Report{}, err
	}
	files := cilog.NewFiles(paths)
	failures, err := report.readLogs(request.Logs, files)
	if err != nil {
		return Report{}, err
	}
	resolved, err := r.Resolve(ctx, chosen.Revision())
	if err != nil {
		return Report{}, err
	}
	report.Traced = resolved
	commits := resolved.Commits
	ranking, err := report.weigh(ctx, history.Repo, commits, paths, failures)
	if err != nil {
		return Report{}, err
	}
	inquiries := make([]*inquiry, len(commits))
	for i, commit := range commits {
		inquiries[i] = newInquiry(commit, ranking.Suspicions[i].Lines)
	}
	if len(report.Failures) > 0 {
		if err := readTranscripts(ctx, r, history, inquiries, newLogFailures(failures, files)); err != nil {
			return Report{}, err
		}
	}
	report.addSuspects(inquiries, ranking)
	report.judge()
	return report, nil
}

func (r *Report) readLogs(logs []Log, files *cilog.Files) ([]cilog.Failure, error) {
	var failures []cilog.Failure
	for _, log := range logs {
		result, err := cilog.Parse(log, files)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", log.Name, err)
		}

		failures = append(failures, result.Failures...)
		r.Flaky = append(r.Flaky, result.Flaky...)
		for _, warning := range result.Warnings {
			r.Warnings = append(r.Warnings, log.Name+": "+warning)
		}
	}

	for _, failure := range failures {
		r.Failures = append(r.Failures, Failure{Failure: failure, Suspects: []string{}})
	}
	return failures, nil
}

// weigh ranks the commits by their changes and the log alone. paths are the files of the newest.
func (r *Report) weigh(
	ctx context.Context, repo git.Repo, commits []resolver.Commit, paths []string, failures []cilog.Failure,
) (rank.Ranking, error) {
	if len(failures) == 0 {
		return rank.Ranking{Suspicions: make([]rank.Suspicion, len(commits))}, nil
	}

	var named []git.Commit
	for _, commit := range commits {
		named = append(named, git.Commit{SHA: commit.SHA, Subject: commit.Subject})
	}
	input, err := rank.Load(ctx, repo, named, paths, failures)
	if err != nil {
		return rank.Ranking{}, err
	}

	var cut []string
	for i, commit := range input.Commits {
		if commit.Cut {
			cut = append(cut, commits[i].SHA[:7])
		}
	}
	if len(cut) > 0 {
		const text = "only the first %d lines of these commits' diffs were weighed, " +
			"and a shorter range would allow more: %s"
		r.Warnings = append(r.Warnings, fmt.Sprintf(text, rank.DiffLimit(len(commits)), strings.Join(cut, " ")))
	}
	return rank.Weigh(input), nil
}

func (r *Report) addSuspects(inquiries []*inquiry, ranking rank.Ranking) {
	sawFailure := make([]bool, len(inquiries))
	for i, q := range inquiries {
		commit := q.commit
		suspect := Suspect{
			SHA: commit.SHA, Subject: commit.Subject, Author: commit.Author, Links: commit.Sessions,
			Reasons: append([]string{}, ranking.Suspicions[i].Reasons...),
		}
		if q.sawFailureBegin() {
			sawFailure[i] = true
			suspect.Reasons = append(suspect.Reasons, "its session saw the same failure begin before it committed")
		}
		// Without a reason, no line of the commit is more suspect than another.
		if len(suspect.Reasons) > 0 {
			suspect.Place, suspect.Origin = q.origin()
			suspect.Check = q.check()
		}
		r.Suspects = append(r.Suspects, suspect)
	}
	r.score(ranking, sawFailure)
}

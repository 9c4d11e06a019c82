package triage

import (
	"context"
	"fmt"
	"io"
	"strings"

	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

// Request is what to triage.
type Request struct {
	// Range is A..B or one commit. Empty means that of the run or of the CI job, or else the unpushed commits.
	Range string
	Logs  []Log
	// Run, if set, adds the logs of a failed run, and is as for [forge.FindFailedRun].
	Run string
}

// Log is a job's output or a JUnit file.
type Log struct {
	// Name is for messages.
	Name string
	io.Reader
}

// Run ranks the commits of a range by what ties them to the failures in the logs.
func Run(ctx context.Context, r *resolver.Resolver, request Request) (Report, error) {
	opened, err := Open(ctx, r, request)
	if err != nil {
		return Report{}, err
	}
	defer opened.Close()

	logged, err := opened.ReadLogs()
	if err != nil {
		return Report{}, err
	}
	if err := opened.widenIfSuspect(ctx, logged.Failures); err != nil {
		return Report{}, err
	}
	return opened.Rank(ctx, logged)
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

// addSuspects joins what the ranking and the transcripts say of each commit.
func (r *Report) addSuspects(activities []*commitActivity, ranking rank.Ranking, priorOf func(sha string) float64) {
	sawFailure := make([]bool, len(activities))
	for i, a := range activities {
		commit := a.commit
		suspect := Suspect{
			SHA: commit.SHA, Subject: commit.Subject, Author: commit.Author, Links: commit.Sessions,
			Reasons: append([]string{}, ranking.Suspicions[i].Reasons...),
		}

		if a.sawFailureBegin() {
			sawFailure[i] = true
			suspect.Reasons = append(suspect.Reasons, "its session saw the same failure begin before it committed")
		}

		// Without a reason, no line of the commit is more suspect than another.
		if len(suspect.Reasons) > 0 {
			suspect.Place, suspect.Origin = a.origin()
			suspect.Check = a.check()
		}
		r.Suspects = append(r.Suspects, suspect)
	}
	r.score(ranking, sawFailure, priorOf)
}

package triage

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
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

const (
	// maxDiffLines is shared out among the commits of a range.
	maxDiffLines = 200_000
	// sawFailureFactor multiplies the weight of a commit whose session saw the failure begin.
	sawFailureFactor = 10
	// strongShare is the score from which the first suspect is called likely.
	strongShare = 0.7
)

// Run ranks the commits of a range by what ties them to the failures in the logs.
func Run(ctx context.Context, r *resolver.Resolver, request Request) (Report, error) {
	history := historyOf(r)
	defer history.Close()
	chosen, err := chooseRange(ctx, history, request.Range)
	if err != nil {
		return Report{}, err
	}
	report := Report{Range: chosen.name, RangeFrom: chosen.from, Failures: []cilog.Failure{}}
	paths, err := filesAt(ctx, history.Repo, chosen.tip)
	if err != nil {
		return Report{}, err
	}
	files := cilog.NewFiles(paths)
	if err := report.readLogs(request.Logs, files); err != nil {
		return Report{}, err
	}
	resolved, err := r.Resolve(ctx, chosen.revision())
	if err != nil {
		return Report{}, err
	}
	commits := resolved.Commits
	suspicions, elsewhere := make([]rank.Suspicion, len(commits)), 1.0
	if len(report.Failures) > 0 {
		changes, err := report.readChanges(ctx, history.Repo, commits)
		if err != nil {
			return Report{}, err
		}
		contents, err := readSources(ctx, history.Repo, chosen.tip, sourcesFor(paths, changes, report.Failures))
		if err != nil {
			return Report{}, err
		}
		suspicions, elsewhere = rank.Weigh(changes, contents, report.Failures)
	}
	inquiries := make([]*inquiry, len(commits))
	for i, commit := range commits {
		inquiries[i] = newInquiry(commit, suspicions[i].Lines)
	}
	if len(report.Failures) > 0 {
		if err := readTranscripts(ctx, inquiries, report.Failures, files); err != nil {
			return Report{}, err
		}
	}
	report.addSuspects(inquiries, suspicions, elsewhere)
	report.judge()
	return report, nil
}

func historyOf(r *resolver.Resolver) *git.History {
	history := &git.History{Repo: git.Repo{Dir: r.Dir}, NoFetch: r.NoFetch}
	if r.NoFetch {
		history.Env = []string{"GIT_NO_LAZY_FETCH=1"} // a partial clone would fetch the files of old commits
	}
	return history
}

func (r *Report) readLogs(logs []Log, files *cilog.Files) error {
	for _, log := range logs {
		failures, warnings, err := cilog.Read(log, files)
		if err != nil {
			return fmt.Errorf("read %s: %w", log.Name, err)
		}
		r.Failures = append(r.Failures, failures...)
		for _, warning := range warnings {
			r.Warnings = append(r.Warnings, log.Name+": "+warning)
		}
	}
	return nil
}

func (r *Report) readChanges(ctx context.Context, repo git.Repo, commits []resolver.Commit) ([][]git.FileChange, error) {
	var ids, cut []string
	for _, commit := range commits {
		ids = append(ids, commit.SHA)
	}
	limit := maxDiffLines / len(commits)
	byCommit, err := repo.Changes(ctx, ids, limit)
	changes := make([][]git.FileChange, len(commits))
	for i, id := range ids {
		if found := byCommit[id]; found != nil {
			if changes[i] = found.Files; found.Cut {
				cut = append(cut, id[:7])
			}
		}
	}
	if len(cut) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("only the first %d lines of these commits' diffs were weighed, and a shorter range would allow more: %s", limit, strings.Join(cut, " ")))
	}
	return changes, err
}

func (r *Report) addSuspects(inquiries []*inquiry, suspicions []rank.Suspicion, elsewhere float64) {
	total := elsewhere
	for i, q := range inquiries {
		commit := q.commit
		suspect := Suspect{
			SHA: commit.SHA, Subject: commit.Subject, Author: commit.Author, Links: commit.Sessions,
			Score: suspicions[i].Weight, Reasons: append([]string{}, suspicions[i].Reasons...),
		}
		if q.sawFailureBegin() {
			suspect.Score *= sawFailureFactor
			suspect.Reasons = append(suspect.Reasons, "its session saw the same failure begin before it committed")
		}
		// Without a reason, no line of the commit is more suspect than another.
		if len(suspect.Reasons) > 0 {
			suspect.Place, suspect.Origin = q.origin()
			suspect.Check = q.check()
		}
		total += suspect.Score
		r.Suspects = append(r.Suspects, suspect)
	}
	isTied := slices.ContainsFunc(r.Suspects, func(s Suspect) bool { return len(s.Reasons) > 0 })
	if isTied {
		slices.SortStableFunc(r.Suspects, func(a, b Suspect) int {
			return cmp.Or(cmp.Compare(min(len(b.Reasons), 1), min(len(a.Reasons), 1)), cmp.Compare(b.Score, a.Score))
		})
	}
	for i := range r.Suspects {
		if suspect := &r.Suspects[i]; len(suspect.Reasons) > 0 && total > 0 {
			suspect.Score = min(math.Round(1000*suspect.Score/total)/1000, 0.99)
		} else {
			suspect.Score = 0
		}
	}
}

func (r *Report) judge() {
	first := r.Suspects[0]
	switch {
	case len(r.Failures) == 0:
		r.Evidence, r.Verdict = None, "No failed test or error was recognised in the log. The commits are listed newest first."
	case len(first.Reasons) == 0:
		r.Evidence, r.Verdict = None, "Nothing ties a commit of this range to the failure: it may be older, or flaky. The commits are listed newest first."
	case first.Score < strongShare:
		r.Evidence, r.Verdict = Weak, fmt.Sprintf("The evidence is weak: %.7s is only the best guess for %s.", first.SHA, r.broken())
	default:
		r.Evidence, r.Verdict = Strong, fmt.Sprintf("%.7s most likely caused %s.", first.SHA, r.broken())
	}
}

func (r *Report) broken() string {
	if len(r.Failures) > 1 {
		return "these failures"
	}
	return "this failure"
}

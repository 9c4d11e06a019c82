package triage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/diagnose/forge"
	"provenance/internal/git"
)

// recentCommits is how far a range goes back when nothing says where the tests last passed.
const recentCommits = 20

// A base is where a range may start, and what says so. Its revision is empty if there is none of its kind.
type base struct {
	revision string
	from     Source
}

// JobRange returns a range that is not empty, and that history has all of. Without an argument, a job for
// a pull request gets that request's commits whatever is checked out, so the caller must not run their code.
// Any other gets the range of the checkout.
func JobRange(ctx context.Context, history *git.History, argument string) (Range, error) {
	if argument != "" {
		return readRange(ctx, history, argument, FromArgument)
	}

	job, err := jobOfCheckout(ctx, history)
	switch {
	case err != nil:
		return Range{}, err
	case job.Head == "" && !job.IsPullRequest:
		return checkoutRangeIn(ctx, history, job)
	case job.Head == "" || job.Base == "":
		return Range{}, forge.ErrUnknownCommits
	}

	chosen, err := readRange(ctx, history, job.Base+".."+job.Head, FromPullRequest)

	// The default branch has it already, as after a push to that branch, so its own range is not known.
	if job.IsBaseGuessed && errors.Is(err, ErrEmptyRange) {
		if job.IsPullRequest {
			return Range{}, forge.ErrUnknownCommits
		}
		return readRange(ctx, history, job.Head, FromPush)
	}

	chosen.Name = shortRevision(job.Base) + ".." + shortRevision(job.Head)
	return chosen, err
}

// jobOfCheckout returns what the CI job is for, with the Head "HEAD" if its last commit or its trial merge is checked out.
func jobOfCheckout(ctx context.Context, history *git.History) (forge.Subject, error) {
	job, err := forge.SubjectOfJob()
	if err != nil || job.Head == "" {
		return job, err
	}

	commits, _ := history.Commits(ctx, []string{"HEAD"}) // without it, the job's own ends serve
	for _, checkout := range commits {
		switch {
		case checkout.SHA == job.Head:
			job.Head = "HEAD"
		case len(checkout.Parents) == 2 && checkout.Parents[1] == job.Head:
			// The trial merge may be with a newer base than the event names.
			job.Base, job.Head = checkout.Parents[0], "HEAD"
		}
	}
	return job, nil
}

// checkoutRange ends at HEAD. It is the CI job's pull request or push, or else the unpushed commits.
func checkoutRange(ctx context.Context, history *git.History) (Range, error) {
	job, err := jobOfCheckout(ctx, history)
	if err != nil {
		return Range{}, err
	}
	return checkoutRangeIn(ctx, history, job)
}

func checkoutRangeIn(ctx context.Context, history *git.History, job forge.Subject) (Range, error) {
	bases := []base{{job.Before, FromPush}, {job.DefaultBranch, FromDefaultBranch}}
	if !job.IsBaseGuessed {
		bases = slices.Insert(bases, 0, base{job.Base, FromPullRequest})
	}
	if job == (forge.Subject{}) {
		upstream := firstBranch(ctx, history.Repo, "@{upstream}")
		bases = []base{{upstream, FromUpstream}, {defaultBranch(ctx, history.Repo), FromDefaultBranch}}
	}
	return firstRange(ctx, history, bases, "HEAD")
}

// runRange ends at the commit that a run tested.
func runRange(ctx context.Context, history *git.History, run forge.FailedRun) (Range, error) {
	if !git.IsWholeID(run.SHA) {
		return Range{}, fmt.Errorf("run %d names no commit", run.ID)
	}
	return firstRange(ctx, history, []base{
		{run.LastPassed, FromPassingRun},
		{run.PullBase, FromPullRequest},
		{defaultBranch(ctx, history.Repo), FromDefaultBranch},
	}, run.SHA)
}

// firstRange starts at the first of the bases that leaves some commits, or else takes the recent ones.
func firstRange(ctx context.Context, history *git.History, bases []base, tip string) (Range, error) {
	last, err := findCommit(ctx, history, tip)
	if err != nil {
		return Range{}, err
	}

	for _, base := range bases {
		wasTipOfBranch := base.from == FromPush || base.from == FromPassingRun
		if base.revision == "" || (wasTipOfBranch && !isAncestor(ctx, history, base.revision, last.SHA)) {
			continue
		}

		chosen, err := readRange(ctx, history, base.revision+".."+tip, base.from)
		if !errors.Is(err, ErrEmptyRange) {
			chosen.Name = shortRevision(base.revision) + ".." + shortRevision(tip)
			return chosen, err
		}
	}

	_, count, err := goBack(ctx, history, last.SHA, recentCommits)
	if err != nil {
		return Range{}, err
	}
	name := shortRevision(tip)
	if count > 0 {
		name = fmt.Sprintf("%s~%d..%[1]s", name, count)
	}
	return readRange(ctx, history, name, FromRecentCommits)
}

// goBack returns the commit that lies some first parents before another, or as many as there are.
func goBack(ctx context.Context, history *git.History, from string, most int) (id string, count int, err error) {
	if err := history.Deepen(ctx, most+1, from); err != nil {
		return "", 0, err
	}

	listed, err := history.Line(ctx, "rev-list", "--first-parent", fmt.Sprint("--max-count=", most+1), from)
	ids := strings.Split(listed, "\n")
	return ids[len(ids)-1], len(ids) - 1, err
}

// isAncestor is false after a forced push, when the remote may no longer have the old tip. If the fetch
// fails for another cause, so will that of the next base, whose error says why.
func isAncestor(ctx context.Context, history *git.History, old, tip string) bool {
	lost, err := history.Between(ctx, []string{tip}, []string{old})
	return err == nil && len(lost) == 0
}

func defaultBranch(ctx context.Context, repo git.Repo) string {
	return firstBranch(ctx, repo, "origin/HEAD", "origin/main", "origin/master", "main", "master")
}

// firstBranch returns the name of the first of some branches that the clone has, or "".
func firstBranch(ctx context.Context, repo git.Repo, candidates ...string) string {
	for _, candidate := range candidates {
		if name, err := repo.Line(ctx, "rev-parse", "--verify", "--quiet", "--abbrev-ref", candidate); err == nil {
			return name
		}
	}
	return ""
}

func shortRevision(revision string) string {
	if git.IsWholeID(revision) {
		return fmt.Sprintf("%.12s", revision)
	}
	return revision
}

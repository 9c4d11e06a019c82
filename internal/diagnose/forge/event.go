package forge

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
)

// Subject is the push, pull request or run that started a CI job. Under pull_request_target, workflow_run and
// the like, the checkout is the default branch, and only this says which commits the job is for.
type Subject struct {
	// Number is zero unless the event names a pull request.
	Number int
	// Base and Head are revisions. Head is empty if the event names no commit.
	Base, Head string
	// IsBaseGuessed is true where the default branch stands in for a base that the event lacks.
	IsBaseGuessed bool
	// IsPullRequest is also true of one from a fork, which a run's event does not name.
	IsPullRequest bool
	// Before is the branch's tip before a push, unless that push is known to have been forced.
	Before string
	// DefaultBranch is the remote-tracking branch, such as origin/main.
	DefaultBranch string
}

type pullEvent struct {
	Number     int
	Base, Head struct{ SHA, Ref string }
}

type runEvent struct {
	Event        string
	HeadSHA      string      `json:"head_sha"`
	PullRequests []pullEvent `json:"pull_requests"`
}

// event is the part of GITHUB_EVENT_PATH that says what a job is for.
type event struct {
	Before      string
	Forced      bool
	PullRequest *pullEvent `json:"pull_request"`
	WorkflowRun *runEvent  `json:"workflow_run"`
	CheckSuite  *runEvent  `json:"check_suite"`
	CheckRun    *runEvent  `json:"check_run"`
	MergeGroup  *struct {
		BaseSHA string `json:"base_sha"`
		HeadSHA string `json:"head_sha"`
	} `json:"merge_group"`
	Issue struct {
		Number      int
		PullRequest *struct{} `json:"pull_request"`
	}
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	}
}

// SubjectOfJob returns a zero Subject outside CI. That of a push has no Head, since its checkout is what was pushed.
func SubjectOfJob() (Subject, error) {
	path := os.Getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return gitLabSubject().withBranches(os.Getenv("CI_COMMIT_BEFORE_SHA"), os.Getenv("CI_DEFAULT_BRANCH")), nil
	}

	var e event
	content, err := files.Read(path)
	if err == nil {
		err = json.Unmarshal(content, &e)
	}
	if err != nil {
		return Subject{}, hint.Wrap(fmt.Errorf("read GITHUB_EVENT_PATH: %w", err), "name the range, as in origin/main..HEAD")
	}

	if e.Forced {
		e.Before = "" // what it replaced may be gone
	}
	return e.subject().withBranches(e.Before, e.Repository.DefaultBranch), nil
}

func (s Subject) withBranches(before, defaultBranch string) Subject {
	// Before a branch's first push there is an id of zeros.
	if strings.Trim(before, "0") != "" {
		s.Before = before
	}
	if defaultBranch != "" {
		s.DefaultBranch = "origin/" + defaultBranch
	}
	if s.IsBaseGuessed {
		s.Base = s.DefaultBranch
	}
	return s
}

func (e event) subject() Subject {
	switch run := cmp.Or(e.WorkflowRun, e.CheckSuite, e.CheckRun); {
	case e.PullRequest != nil:
		return e.PullRequest.subject()
	case e.MergeGroup != nil:
		return Subject{Base: e.MergeGroup.BaseSHA, Head: e.MergeGroup.HeadSHA}
	case run != nil:
		return run.subject()
	case e.Issue.PullRequest != nil:
		return Subject{Number: e.Issue.Number, IsPullRequest: true}
	default:
		return Subject{}
	}
}

func (p pullEvent) subject() Subject {
	return Subject{Number: p.Number, Base: p.Base.SHA, Head: p.Head.SHA, IsPullRequest: true}
}

func (r runEvent) subject() Subject {
	// The list has every open pull request of the branch as it is now, which may be later than the run.
	for _, pull := range r.PullRequests {
		if pull.Head.SHA == r.HeadSHA {
			return pull.subject()
		}
	}

	isPullRequest := r.Event == "pull_request" || r.Event == "pull_request_target"
	return Subject{Head: r.HeadSHA, IsBaseGuessed: true, IsPullRequest: isPullRequest}
}

func gitLabSubject() Subject {
	base := cmp.Or(os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), os.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
	head := cmp.Or(os.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), os.Getenv("CI_COMMIT_SHA"))
	if base == "" {
		return Subject{}
	}
	return Subject{Base: base, Head: cmp.Or(head, "HEAD"), IsPullRequest: true}
}

// ErrUnknownCommits means that a job is for commits which its event does not delimit.
var ErrUnknownCommits = hint.Wrap(errors.New("this job's event does not say which commits the pull request has"),
	"name them as BASE..HEAD, or in the action's input 'range'")

package triage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"provenance/internal/base/hint"
	"provenance/internal/git"
)

// A base is where a range may start, and what says so.
type base struct{ revision, from string }

const fromPush = "push"

// A gitHubEvent is what GitHub Actions says has started the job.
type gitHubEvent struct {
	Before      string
	Forced      bool
	PullRequest struct{ Base, Head struct{ SHA string } } `json:"pull_request"`
	MergeGroup  struct {
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	}
}

// readGitHubEvent returns an empty event outside GitHub Actions.
func readGitHubEvent() (event gitHubEvent, err error) {
	file := os.Getenv("GITHUB_EVENT_PATH")
	if file == "" {
		return event, nil
	}

	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &event)
	}
	return event, err
}

// jobBases returns what GitHub Actions or GitLab CI says the job builds on, the best first.
func jobBases(head git.Commit) ([]base, error) {
	event, err := readGitHubEvent()
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("read GITHUB_EVENT_PATH: %w", err), "name the range, as in origin/main..HEAD")
	}

	// The trial merge may be with a newer base than the event names.
	if len(head.Parents) == 2 && head.Parents[1] == event.PullRequest.Head.SHA {
		event.PullRequest.Base.SHA = head.Parents[0]
	}
	// What a forced push replaced may be gone.
	if event.Forced {
		event.Before = ""
	}

	mergeRequest := cmp.Or(os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), os.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
	bases := []base{
		{cmp.Or(event.PullRequest.Base.SHA, event.MergeGroup.BaseSHA, mergeRequest), "pull request"},
		{cmp.Or(event.Before, os.Getenv("CI_COMMIT_BEFORE_SHA")), fromPush},
	}
	if branch := cmp.Or(event.Repository.DefaultBranch, os.Getenv("CI_DEFAULT_BRANCH")); branch != "" {
		bases = append(bases, base{"origin/" + branch, "default branch"})
	}

	// Before a branch's first push there is an id of zeros.
	return slices.DeleteFunc(bases, func(b base) bool { return strings.Trim(b.revision, "0") == "" }), nil
}

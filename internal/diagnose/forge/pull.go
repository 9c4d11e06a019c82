package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"provenance/internal/base/hint"
)

// PullRequest is a pull request, with the way to it through the API that GitHub and Gitea have in common.
type PullRequest struct {
	api
	// repository is "owner/name".
	repository string
	// Number is zero until it is looked up by head, the request's last commit.
	Number int
	head   string
}

// ErrNoPullRequest means that something else, such as a push, started the job.
var ErrNoPullRequest = errors.New("this job is not for a pull request")

// OfJob returns the pull request that this CI job is for. There is no default host: only the job's own gets the token.
func OfJob() (*PullRequest, error) {
	for _, name := range []string{"GITHUB_EVENT_PATH", "GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN"} {
		if os.Getenv(name) == "" {
			return nil, hint.Wrap(fmt.Errorf("%s is not set", name),
				"run this in GitHub or Gitea Actions, with the job's token in GITHUB_TOKEN")
		}
	}

	subject, err := SubjectOfJob()
	switch {
	case err != nil:
		return nil, err
	case subject.Number == 0 && !subject.IsPullRequest:
		return nil, ErrNoPullRequest
	}

	return &PullRequest{
		api: api{
			send:       overHTTP(strings.TrimSuffix(os.Getenv("GITHUB_API_URL"), "/"), "token "+os.Getenv("GITHUB_TOKEN")),
			howToLogIn: "give the job the permission 'pull-requests: write'; for a pull request from a fork, comment from workflow_run",
		},
		repository: os.Getenv("GITHUB_REPOSITORY"),
		Number:     subject.Number,
		head:       subject.Head,
	}, nil
}

// openPulls lists the open pull requests of the repository at a path of GitHub's or Gitea's API.
func (a api) openPulls(ctx context.Context, root string) (all []pullEvent, err error) {
	for page, hasMore := 1, true; hasMore && page <= maxPages; page++ {
		var open []pullEvent
		path := fmt.Sprintf("%s/pulls?state=open&per_page=100&page=%d", root, page)
		if hasMore, err = a.call(ctx, http.MethodGet, path, nil, &open); err != nil {
			return nil, err
		}
		all = append(all, open...)
	}
	return all, nil
}

// Package forge says which pull request a CI job is for, and keeps a comment on it, through the API that
// GitHub and Gitea have in common.
package forge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"provenance/internal/base/hint"
)

// PullRequest is a pull request, with the way to it.
type PullRequest struct {
	// api is the forge's base URL, and repository is "owner/name".
	api, repository string
	token           string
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
		api:        strings.TrimSuffix(os.Getenv("GITHUB_API_URL"), "/"),
		repository: os.Getenv("GITHUB_REPOSITORY"),
		token:      os.Getenv("GITHUB_TOKEN"),
		Number:     subject.Number,
		head:       subject.Head,
	}, nil
}

// errRefused means that the token may not do something. A forge also says "not found" for that.
var errRefused = errors.New("the token is not allowed to")

// call sends request as JSON unless it is nil, and reads the answer. It reports whether a list has another page.
func (p *PullRequest) call(ctx context.Context, method, path string, request, answer any) (hasMore bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()

	var body bytes.Buffer
	if request != nil {
		if err := json.NewEncoder(&body).Encode(request); err != nil {
			return false, err
		}
	}
	outgoing, err := http.NewRequestWithContext(ctx, method, p.api+path, &body)
	if err != nil {
		return false, err
	}
	outgoing.Header.Set("Authorization", "token "+p.token)
	outgoing.Header.Set("Content-Type", "application/json")

	response, err := http.DefaultClient.Do(outgoing)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()

	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusCreated {
		return false, failureOf(method+" "+path, response)
	}

	const maxAnswer = 64 << 20
	if err := json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(answer); err != nil {
		return false, fmt.Errorf("%s %s: read the answer: %w", method, path, err)
	}
	return strings.Contains(response.Header.Get("Link"), `rel="next"`), nil
}

// failureOf explains an answer that is no success, with the forge's own words.
func failureOf(request string, response *http.Response) error {
	var body struct{ Message string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&body) // a proxy's page has none
	cause := response.Status
	if body.Message != "" {
		cause += fmt.Sprintf(": %.300s", body.Message)
	}

	// GitHub answers a rate limit with 403 too.
	header := response.Header
	isLimited := response.StatusCode == http.StatusTooManyRequests || (response.StatusCode == http.StatusForbidden &&
		(header.Get("X-Ratelimit-Remaining") == "0" || header.Get("Retry-After") != "" ||
			strings.Contains(strings.ToLower(body.Message), "rate limit")))

	switch {
	case isLimited:
		return hint.Wrap(fmt.Errorf("the forge's rate limit is reached: %s: %s", request, cause), "run the job again later")
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, response.StatusCode):
		return hint.Wrap(fmt.Errorf("%w %s: %s", errRefused, request, cause),
			"give the job the permission 'pull-requests: write'; for a pull request from a fork, comment from workflow_run")
	default:
		return fmt.Errorf("%s: %s", request, cause)
	}
}

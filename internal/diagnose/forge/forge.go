// Package forge keeps a comment on a pull request, through the API that GitHub and Gitea have in common.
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
	"strings"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
)

// PullRequest is a pull request, with the way to it.
type PullRequest struct {
	// api is the forge's base URL, and repository is "owner/name".
	api, repository string
	token           string
	Number          int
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

	var event struct {
		PullRequest struct{ Number int } `json:"pull_request"`
	}
	content, err := files.Read(os.Getenv("GITHUB_EVENT_PATH"))
	if err == nil {
		err = json.Unmarshal(content, &event)
	}
	if err != nil {
		return nil, fmt.Errorf("read GITHUB_EVENT_PATH: %w", err)
	}
	if event.PullRequest.Number == 0 {
		return nil, ErrNoPullRequest
	}

	return &PullRequest{
		api:        strings.TrimSuffix(os.Getenv("GITHUB_API_URL"), "/"),
		repository: os.Getenv("GITHUB_REPOSITORY"),
		token:      os.Getenv("GITHUB_TOKEN"),
		Number:     event.PullRequest.Number,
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

	switch response.StatusCode {
	case http.StatusOK, http.StatusCreated:
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		return false, hint.Wrap(fmt.Errorf("%w %s %s: %s", errRefused, method, path, response.Status),
			"give the job the permission 'pull-requests: write'; a pull request from a fork never has it")
	default:
		return false, fmt.Errorf("%s %s: %s", method, path, response.Status)
	}

	const maxAnswer = 64 << 20
	if err := json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(answer); err != nil {
		return false, fmt.Errorf("%s %s: read the answer: %w", method, path, err)
	}
	return strings.Contains(response.Header.Get("Link"), `rel="next"`), nil
}

package forge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"provenance/internal/base/hint"
)

const (
	// maxAnswerBytes is meant for a job's log. Every other answer is far smaller.
	maxAnswerBytes = 256 << 20
	requestTimeout = 2 * time.Minute
)

// api is a forge's REST API, as some user or job may use it.
type api struct {
	send sender
	// howToLogIn is the hint for a request that is refused.
	howToLogIn string
}

// A sender makes one request. The path starts with a slash, and body may be nil.
type sender func(ctx context.Context, method, path string, body []byte) (response, error)

type response struct {
	status int
	header http.Header
	body   []byte
}

var (
	// errRefused means that the token may not do something. A forge also says "not found" for that.
	errRefused = errors.New("the token is not allowed to")
	errGone    = errors.New("the forge no longer has")
)

// overHTTP sends requests itself, with this value of the header Authorization unless it is empty.
func overHTTP(baseURL, authorization string) sender {
	return func(ctx context.Context, method, path string, body []byte) (response, error) {
		request, err := http.NewRequestWithContext(ctx, method, baseURL+path, bytes.NewReader(body))
		if err != nil {
			return response{}, err
		}
		request.Header.Set("Content-Type", "application/json")
		if authorization != "" {
			request.Header.Set("Authorization", authorization)
		}

		answer, err := http.DefaultClient.Do(request)
		if err != nil {
			return response{}, err
		}
		defer answer.Body.Close()

		content, err := readAnswer(answer.Body)
		return response{answer.StatusCode, answer.Header, content}, err
	}
}

func readAnswer(body io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(body, maxAnswerBytes+1))
	if len(content) > maxAnswerBytes {
		return nil, fmt.Errorf("the forge's answer is over the limit of %d MiB", maxAnswerBytes>>20)
	}
	return content, err
}

// do returns the response to a request that succeeds.
func (a api) do(ctx context.Context, method, path string, body []byte) (response, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()

	answer, err := a.send(ctx, method, path, body)
	if err == nil && answer.status != http.StatusOK && answer.status != http.StatusCreated {
		err = a.failureOf(method+" "+path, answer)
	}
	return answer, err
}

// call sends request as JSON unless it is nil, and decodes the answer. It reports whether a list has another page.
func (a api) call(ctx context.Context, method, path string, request, answer any) (hasMore bool, err error) {
	var body []byte
	if request != nil {
		if body, err = json.Marshal(request); err != nil {
			return false, err
		}
	}

	got, err := a.do(ctx, method, path, body)
	if err != nil {
		return false, err
	}
	if err := json.Unmarshal(got.body, answer); err != nil {
		return false, fmt.Errorf("%s %s: read the answer: %w", method, path, err)
	}
	return strings.Contains(got.header.Get("Link"), `rel="next"`), nil
}

func (a api) get(ctx context.Context, path string, answer any) error {
	_, err := a.call(ctx, http.MethodGet, path, nil, answer)
	return err
}

// failureOf explains an answer that is no success, with the forge's own words.
func (a api) failureOf(request string, answer response) error {
	var body struct{ Message string }
	_ = json.Unmarshal(answer.body, &body) // a proxy's page has none
	cause := fmt.Sprint(answer.status, " ", http.StatusText(answer.status))
	if body.Message != "" {
		cause += fmt.Sprintf(": %.300s", body.Message)
	}

	// GitHub answers a rate limit with 403 too.
	isLimited := answer.status == http.StatusTooManyRequests || (answer.status == http.StatusForbidden &&
		(answer.header.Get("X-Ratelimit-Remaining") == "0" || answer.header.Get("Retry-After") != "" ||
			strings.Contains(strings.ToLower(body.Message), "rate limit")))

	switch {
	case isLimited:
		err := fmt.Errorf("the forge's rate limit is reached: %s: %s", request, cause)
		return hint.Wrap(err, "try again %s", endOfLimit(answer.header))
	case answer.status == http.StatusGone:
		return fmt.Errorf("%w %s: %s", errGone, request, cause)
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, answer.status):
		return hint.Wrap(fmt.Errorf("%w %s: %s", errRefused, request, cause), "%s", a.howToLogIn)
	default:
		return fmt.Errorf("%s: %s", request, cause)
	}
}

func endOfLimit(header http.Header) string {
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return fmt.Sprintf("in %d seconds", seconds)
	}
	if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil {
		return time.Unix(reset, 0).Format("after 15:04 MST")
	}
	return "later"
}

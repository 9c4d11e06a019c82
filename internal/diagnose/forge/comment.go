package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// marker starts our comment. Forges do not show it, and it is how the next run finds the comment.
const marker = "<!-- provenance -->"

// maxPages bounds the reading of a list.
const maxPages = 100

type user struct{ Login, Type string }

type comment struct {
	ID   int64
	Body string
	User user
	URL  string `json:"html_url"`
}

// KeepComment makes markdown the text of our one comment, and returns the comment's address.
func (p *PullRequest) KeepComment(ctx context.Context, markdown string) (string, error) {
	if p.Number == 0 {
		if err := p.findNumber(ctx); err != nil {
			return "", err
		}
	}

	earlier, err := p.findComment(ctx)
	if err != nil {
		return "", err
	}

	method := http.MethodPost
	path := p.commentsPath()
	if earlier != nil {
		method = http.MethodPatch
		path = fmt.Sprintf("/repos/%s/issues/comments/%d", p.repository, earlier.ID)
	}

	var written comment
	_, err = p.call(ctx, method, path, map[string]string{"body": marker + "\n\n" + markdown}, &written)
	return written.URL, err
}

// findNumber looks among the open pull requests, since the event of a run does not name one from a fork.
func (p *PullRequest) findNumber(ctx context.Context) error {
	open, err := p.openPulls(ctx, "/repos/"+p.repository)
	if err != nil {
		return err
	}

	for _, pull := range open {
		if pull.Head.SHA == p.head {
			p.Number = pull.Number
			return nil
		}
	}
	return fmt.Errorf("%w that is open and still ends at %.12s", ErrNoPullRequest, p.head)
}

func (p *PullRequest) commentsPath() string {
	return fmt.Sprintf("/repos/%s/issues/%d/comments", p.repository, p.Number)
}

// findComment returns nil if we have made none. Anyone can write the marker, so the author counts too.
func (p *PullRequest) findComment(ctx context.Context) (*comment, error) {
	var self user
	if err := p.get(ctx, "/user", &self); err != nil && !errors.Is(err, errRefused) {
		return nil, err
	}
	isOurs := func(author user) bool {
		// GitHub does not tell a job's token who it is. Its comments are a bot's.
		if self.Login == "" {
			return author.Type == "Bot"
		}
		return author.Login == self.Login
	}

	for page := 1; page <= maxPages; page++ {
		var comments []comment
		path := fmt.Sprintf("%s?per_page=100&page=%d", p.commentsPath(), page)
		hasMore, err := p.call(ctx, http.MethodGet, path, nil, &comments)
		if err != nil {
			return nil, err
		}

		for _, found := range comments {
			if strings.HasPrefix(found.Body, marker) && isOurs(found.User) {
				return &found, nil
			}
		}
		if !hasMore {
			return nil, nil
		}
	}
	return nil, fmt.Errorf("pull request %d has over %d pages of comments", p.Number, maxPages)
}

package git

import (
	"context"
	"strconv"
	"strings"
)

// Latest reads the newest commits of HEAD, of which a new branch has none.
func (r Repo) Latest(ctx context.Context, count int) ([]Commit, error) {
	out, err := r.Output(ctx, "rev-list", "--max-count="+strconv.Itoa(count), "--ignore-missing", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	return r.Commits(ctx, strings.Fields(string(out)))
}

package git

import (
	"context"
	"fmt"
	"strings"

	"provenance/internal/hint"
)

// LineSource is where a line was written.
type LineSource struct {
	// Path and Line are those in Commit.
	Commit, Path string
	Line         int
	Text         string
	// AtEdge is true when Commit is only the oldest that a shallow clone has.
	AtEdge bool
}

// Blame finds the commit behind a line of a file in the worktree.
func (r Repo) Blame(ctx context.Context, file string, line int) (LineSource, error) {
	out, err := r.Line(ctx, "blame", "--porcelain", "--no-root", fmt.Sprintf("-L%d,%d", line, line), "--", file)
	if err != nil {
		return LineSource{}, err
	}
	var source LineSource
	if _, err := fmt.Sscan(out, &source.Commit, &source.Line); err != nil {
		return LineSource{}, fmt.Errorf("read blame: %w", err)
	}
	if strings.Trim(source.Commit, "0") == "" {
		return LineSource{}, hint.Wrap(fmt.Errorf("%s:%d is not committed yet", file, line), "'provenance sessions --here' lists the sessions that worked in this repository")
	}
	header, text, _ := strings.Cut(out, "\n\t")
	_, path, _ := strings.Cut(header, "\nfilename ")
	source.Path, source.Text = unquotePath(path), strings.TrimSuffix(text, "\r")
	if !strings.Contains(header, "\nboundary\n") {
		return source, nil
	}
	commits, err := r.Commits(ctx, []string{source.Commit})
	source.AtEdge = len(commits) == 1 && len(commits[0].Parents) > 0
	return source, err
}

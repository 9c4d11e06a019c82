package triage

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"provenance/internal/base/hint"
	"provenance/internal/base/lazy"
	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
	"provenance/resolver"
)

// ErrNoPlace means that the argument of [Blame] is not FILE:LINE.
var ErrNoPlace = errors.New("not FILE:LINE")

// placeArgument also takes the column that compilers add.
var placeArgument = lazy.Regexp(`^(.+?):([1-9]\d{0,8})(?::\d+)?:?$`)

// Blame goes from FILE:LINE in the worktree to the commit that wrote the line, and on to the edit
// and its prompt. FILE is relative to the resolver's directory.
func Blame(ctx context.Context, r *resolver.Resolver, place string) (Attribution, error) {
	target, err := parsePlace(place)
	if err != nil {
		return Attribution{}, err
	}

	history := git.NewHistory(r.Dir, r.NoFetch)
	defer history.Close()
	file, sources, err := history.Blame(ctx, target)
	if err != nil {
		return Attribution{}, err
	}
	if len(sources) == 0 || sources[0].Commit == "" {
		return Attribution{}, hint.Wrap(fmt.Errorf("%s:%d is not committed yet", target.File, target.First),
			"'provenance sessions --here' lists the sessions that worked in this repository")
	}
	source := sources[0]

	resolved, err := r.Resolve(ctx, source.Commit)
	if err != nil {
		return Attribution{}, err
	}
	line, err := withNeighbours(ctx, history.Repo, source)
	if err != nil {
		return Attribution{}, err
	}

	a := newCommitActivity(resolved.Commits[0], []rank.Line{line})
	if err := readTranscripts(ctx, r, []*commitActivity{a}, failureFinder{}); err != nil {
		return Attribution{}, err
	}

	// The answer has the line where it is now, and not where the commit had it.
	answer := a.attribution()
	answer.Place = cilog.Place{File: file, Line: target.First}
	answer.Text = source.Text
	answer.Traced.Commits = resolved.Commits[:1]
	return answer, nil
}

func parsePlace(place string) (git.BlameTarget, error) {
	match := placeArgument().FindStringSubmatch(place)
	if match == nil {
		err := fmt.Errorf("%.200q is %w", place, ErrNoPlace)
		return git.BlameTarget{}, hint.Wrap(err, "name a line, as in tax/round.go:12")
	}

	number, _ := strconv.Atoi(match[2]) // at most nine digits
	return git.BlameTarget{File: match[1], First: number, Last: number}, nil
}

// withNeighbours returns a line as its commit has it, with the lines before and after it.
func withNeighbours(ctx context.Context, repo git.Repo, source git.LineSource) (rank.Line, error) {
	content, err := repo.Output(ctx, "cat-file", "blob", source.Commit+":"+source.Path)
	line := rank.Line{File: source.Path, Number: source.Line, Text: strings.TrimSpace(source.Text)}

	number := 0
	for text := range strings.Lines(string(content)) {
		number++
		if number == source.Line-1 || number == source.Line+1 {
			line.Around = append(line.Around, strings.TrimSpace(text))
		}
	}
	return line, err
}

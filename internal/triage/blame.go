package triage

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"provenance/internal/cilog"
	"provenance/internal/git"
	"provenance/internal/hint"
	"provenance/internal/triage/rank"
	"provenance/resolver"
)

// ErrNoPlace means that the argument of [Blame] is not FILE:LINE.
var ErrNoPlace = errors.New("not FILE:LINE")

// placeArgument also takes the column that compilers add.
var placeArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?):([1-9]\d{0,8})(?::\d+)?:?$`) })

// Blame goes from FILE:LINE in the worktree to the commit that wrote the line, and on to the edit
// and its prompt. FILE is relative to the resolver's directory.
func Blame(ctx context.Context, r *resolver.Resolver, place string) (Attribution, error) {
	match := placeArgument().FindStringSubmatch(place)
	if match == nil {
		return Attribution{}, hint.Wrap(fmt.Errorf("%.200q is %w", place, ErrNoPlace), "name a line, as in tax/round.go:12")
	}
	number, _ := strconv.Atoi(match[2]) // at most nine digits
	history := git.NewHistory(r.Dir, r.NoFetch)
	defer history.Close()
	file, sources, err := history.Blame(ctx, git.BlameTarget{File: match[1], First: number, Last: number})
	if err != nil {
		return Attribution{}, err
	}
	asked := cilog.Place{File: file, Line: number}
	if len(sources) == 0 || sources[0].Commit == "" {
		err := fmt.Errorf("%s:%d is not committed yet", match[1], number)
		return Attribution{}, hint.Wrap(err, "'provenance sessions --here' lists the sessions that worked in this repository")
	}

	source := sources[0]
	resolved, err := r.ResolveFully(ctx, source.Commit)
	if err != nil {
		return Attribution{}, err
	}
	commit := resolved.Commits[0]
	line, err := lineOf(ctx, history.Repo, source)
	if err != nil {
		return Attribution{}, err
	}
	q := newInquiry(commit, []rank.Line{line})
	if err := readTranscripts(ctx, r, history, []*inquiry{q}, logFailures{}); err != nil {
		return Attribution{}, err
	}
	answer := Attribution{Place: asked, Text: source.Text, SHA: commit.SHA, Subject: commit.Subject, Author: commit.Author, Links: commit.Sessions}
	answer.Traced.Commits = resolved.Commits[:1]
	if _, answer.Origin = q.origin(); answer.SessionID != "" {
		answer.Check = q.check()
	}
	return answer, nil
}

func lineOf(ctx context.Context, repo git.Repo, source git.LineSource) (rank.Line, error) {
	content, err := repo.Output(ctx, "cat-file", "blob", source.Commit+":"+source.Path)
	line := rank.Line{File: source.Path, Number: source.Line, Text: strings.TrimSpace(source.Text)}
	number := 0
	for text := range strings.Lines(string(content)) {
		if number++; number == source.Line-1 || number == source.Line+1 {
			line.Around = append(line.Around, strings.TrimSpace(text))
		}
	}
	return line, err
}

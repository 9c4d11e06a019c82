package triage

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"path/filepath"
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
	file, err := history.Line(ctx, "ls-files", "-z", "--full-name", "--", ":(literal)"+match[1])
	if err != nil {
		return Attribution{}, err
	}
	if strings.Count(file, "\x00") != 1 || path.Base(file) != filepath.Base(match[1])+"\x00" {
		return Attribution{}, hint.Wrap(fmt.Errorf("%.200q is not a file that git tracks", match[1]), "give its path from the current directory")
	}
	asked := cilog.Place{File: strings.TrimSuffix(file, "\x00"), Line: number}
	source, err := blameWhole(ctx, history, match[1], number)
	if err != nil {
		return Attribution{}, err
	}
	resolved, err := r.Resolve(ctx, source.Commit)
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

// blameWhole fetches history for as long as git stops at a shallow clone's edge, whose commit seems to have written everything.
func blameWhole(ctx context.Context, history *git.History, file string, number int) (git.LineSource, error) {
	for _, depth := range []int{256, math.MaxInt32} {
		source, err := history.Blame(ctx, file, number)
		if err != nil || !source.AtEdge {
			return source, err
		}
		if err := history.Deepen(ctx, depth, source.Commit); err != nil {
			return source, err
		}
	}
	return history.Blame(ctx, file, number)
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

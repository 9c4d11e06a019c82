package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// commit shows the review of a commit or a range, or with the parameter file, of only that part.
func (p pageRequest) commit(ctx context.Context) (page report.ReviewPage, err error) {
	revision := cmp.Or(strings.TrimSpace(p.parameters.Get("revision")), "HEAD")

	var paths []string
	room := view.ServedLines
	if file := p.parameters.Get("file"); file != "" {
		if file, err = p.wholePath(ctx, file); err != nil {
			return page, err
		}
		paths, room = []string{file}, math.MaxInt
	}

	answer, err := p.resolver.Resolve(ctx, revision)
	if err != nil {
		return page, err
	}
	document := report.OfCommits(answer).WithChange(p.resolver.Change(ctx, revision, paths...))
	document.IsReview = view.IsReview(revision, answer)
	if page = document.ReviewPage(ctx, p.gate, room); page.IsRange {
		return page, ctx.Err()
	}

	spotlight := view.SpotlightOnCommits(answer.Commits)
	for _, tree := range spotlight.Trees {
		timeline, err := p.reader.Overview(ctx, tree, spotlight)
		if err != nil {
			return page, err
		}
		page.Timelines = append(page.Timelines, timeline)
	}
	return page, ctx.Err()
}

func (p pageRequest) directory(ctx context.Context) (view.Directory, error) {
	files, err := p.repo.TrackedFiles(ctx)
	if err != nil {
		return view.Directory{}, err
	}
	return privacy.Redacted(ctx, p.gate, view.DirectoryOf(files, p.parameters.Get("directory"))), nil
}

// wholePath takes a path from the top of the repository, wherever in it the server was started.
func (p pageRequest) wholePath(ctx context.Context, file string) (string, error) {
	if !filepath.IsLocal(file) {
		return "", &apiError{
			status:  http.StatusBadRequest,
			Tag:     "InvalidRequestError",
			Message: fmt.Sprintf("%.200q is not a path inside the repository", file),
			Hint:    "choose one under Files",
		}
	}
	top, err := p.repo.Line(ctx, "rev-parse", "--show-toplevel")
	return filepath.Join(top, file), err
}

// file blames a file as the worktree has it, as the commit revision has it, or as it was before the commit before.
func (p pageRequest) file(ctx context.Context) (page view.FilePage, err error) {
	var query view.FileQuery
	if query.Page, err = p.pageNumber(); err != nil {
		return page, err
	}
	line, err := number(p.parameters, "line", 0, 1, math.MaxInt32)
	if err != nil {
		return page, err
	}
	query.Line = int(line)

	file := p.parameters.Get("file")
	if revision := strings.TrimSpace(cmp.Or(p.parameters.Get("before"), p.parameters.Get("revision"))); revision != "" {
		if query.Revision, err = p.repo.CommitID(ctx, revision); err != nil {
			err = fmt.Errorf("%w %.200q", git.ErrUnknownRevision, revision)
			return page, hint.Wrap(err, "name one commit that this clone has")
		}
	}
	if p.parameters.Get("before") != "" {
		if file, query, err = p.before(ctx, file, query); err != nil {
			return page, err
		}
	}
	if file, err = p.wholePath(ctx, file); err != nil {
		return page, err
	}

	if _, err := os.Lstat(file); query.Revision == "" && errors.Is(err, os.ErrNotExist) {
		query.Revision, _ = p.repo.CommitID(ctx, "HEAD") // blame then says what is missing
		query.Notice = "This file has been deleted from the worktree. Here it is as the last commit has it."
	}
	blame, err := p.resolver.Blame(ctx, resolver.FileLines{File: file, Revision: query.Revision, EveryRequest: true})
	if err != nil {
		return page, err
	}
	return p.reader.File(ctx, blame, query), nil
}

// before follows a file, and the query's line, from the query's commit to its first parent.
func (p pageRequest) before(ctx context.Context, file string, query view.FileQuery) (string, view.FileQuery, error) {
	commits, err := p.repo.Commits(ctx, []string{query.Revision})
	if err != nil {
		return "", query, err
	}
	commit := git.Commit{SHA: commits[0].SHA, Parents: commits[0].Parents[:min(len(commits[0].Parents), 1)]}
	diff := p.repo.Diffs(ctx, []git.Commit{commit})[commit.SHA]

	var changed git.FileDiff
	if i := slices.IndexFunc(diff.Files, func(changed git.FileDiff) bool { return changed.Path == file }); i >= 0 {
		changed = diff.Files[i]
	}
	if isNew := changed.OldMode == "" && changed.NewMode != "" && changed.From == ""; isNew || len(commit.Parents) == 0 {
		query.Notice = fmt.Sprintf("Nothing came before: %s created this file. Here it is as that commit has it.", view.Short(commit.SHA))
		return file, query, diff.Err
	}

	query.Revision, query.Line = commit.Parents[0], changed.LineBefore(query.Line)
	return cmp.Or(changed.From, file), query, diff.Err
}

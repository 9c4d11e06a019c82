package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"provenance/internal/git"
	"provenance/internal/hint"
	"provenance/internal/privacy"
	"provenance/internal/report"
	"provenance/internal/view"
	"provenance/resolver"
)

func (v visit) revision() string {
	return strings.TrimSpace(cmp.Or(v.request.PathValue("revision"), v.parameters.Get("revision")))
}

func (v visit) history(ctx context.Context) (view.History, error) {
	const commitsPerPage = 50

	number, err := v.pageNumber()
	if err != nil {
		return view.History{}, err
	}

	// One more than fits says whether there is another page.
	ids, err := v.repo.HistoryPart(ctx, cmp.Or(v.revision(), "HEAD"), (number-1)*commitsPerPage, commitsPerPage+1)
	page := view.History{Revision: v.revision(), Newer: number - 1}
	if err != nil || len(ids) == 0 {
		return page, err
	}
	if len(ids) > commitsPerPage {
		page.Older = number + 1
		ids = ids[:commitsPerPage]
	}

	log, err := v.resolver.Log(ctx, resolver.Selection{Commits: ids})
	page.Commits = privacy.Redacted(ctx, v.gate, withoutChanges(log.Commits))
	return page, err
}

// withoutChanges spares the gate what a list of commits does not show.
func withoutChanges(commits []resolver.Commit) []resolver.Commit {
	for i := range commits {
		commits[i].Changes = nil
	}
	return commits
}

// commit shows one commit, or the review of a range.
func (v visit) commit(ctx context.Context) (any, error) {
	revision := cmp.Or(v.revision(), "HEAD")

	// The page of a session lists the commits that have only its lines too, and each must lead back to it.
	answer, err := v.resolver.ResolveFully(ctx, revision)
	if err != nil {
		return nil, err
	}
	if view.IsReview(revision, answer) {
		return privacy.Redacted(ctx, v.gate, report.OfReview(answer)), nil
	}

	commit := answer.Commits[0]
	log, err := v.resolver.Log(ctx, resolver.Selection{Commits: []string{commit.SHA}, CountsLines: true})
	if err != nil {
		return nil, err
	}
	page := view.CommitPage{Commit: commit}
	for _, counted := range log.Commits {
		page.Files = view.ChangedFiles(counted)
	}
	page = privacy.Redacted(ctx, v.gate, page)

	spotlight := view.SpotlightOnCommits(answer.Commits)
	for _, tree := range spotlight.Trees {
		timeline, err := v.reader.Overview(ctx, tree, spotlight)
		if err != nil {
			return nil, err
		}
		page.Timelines = append(page.Timelines, timeline)
	}
	return page, nil
}

func (v visit) directory(ctx context.Context) (view.Directory, error) {
	files, err := v.repo.TrackedFiles(ctx)
	if err != nil {
		return view.Directory{}, err
	}
	return privacy.Redacted(ctx, v.gate, view.DirectoryOf(files, v.parameters.Get("directory"))), nil
}

// file takes a path from the top of the repository, wherever in it the server was started.
func (v visit) file(ctx context.Context) (view.FilePage, error) {
	number, err := v.pageNumber()
	if err != nil {
		return view.FilePage{}, err
	}
	path := v.parameters.Get("file")
	if !filepath.IsLocal(path) {
		return view.FilePage{}, &apiError{status: http.StatusBadRequest, Tag: "InvalidRequestError",
			Message: fmt.Sprintf("%.200q is not a path inside the repository", path), Hint: "choose one under Files"}
	}

	top, err := v.repo.Line(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return view.FilePage{}, err
	}
	lines := resolver.FileLines{File: filepath.Join(top, path)}
	if v.revision() != "" {
		if lines.Revision, err = v.repo.CommitID(ctx, v.revision()); err != nil {
			err = fmt.Errorf("%w %.200q", git.ErrUnknownRevision, v.revision())
			return view.FilePage{}, hint.Wrap(err, "name one commit that this clone has")
		}
	}

	blame, err := v.resolver.Blame(ctx, lines)
	if err != nil {
		return view.FilePage{}, err
	}
	return v.reader.File(ctx, blame, lines.Revision, number), nil
}

func (v visit) statistics(ctx context.Context) (view.Statistics, error) {
	log, err := v.resolver.Log(ctx, resolver.Selection{Revision: v.revision(), CountsLines: true})
	if err != nil {
		return view.Statistics{}, err
	}
	return privacy.Redacted(ctx, v.gate, view.StatisticsOf(log, v.revision())), nil
}

package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

func (p pageRequest) revision() string {
	return strings.TrimSpace(cmp.Or(p.request.PathValue("revision"), p.parameters.Get("revision")))
}

func (p pageRequest) history(ctx context.Context) (view.History, error) {
	const commitsPerPage = 50

	number, err := p.pageNumber()
	if err != nil {
		return view.History{}, err
	}

	// One more than fits says whether there is another page.
	ids, err := p.repo.HistoryPart(ctx, cmp.Or(p.revision(), "HEAD"), (number-1)*commitsPerPage, commitsPerPage+1)
	page := view.History{Revision: p.revision(), Newer: number - 1}
	if err != nil || len(ids) == 0 {
		return page, err
	}
	if len(ids) > commitsPerPage {
		page.Older = number + 1
		ids = ids[:commitsPerPage]
	}

	log, err := p.resolver.Log(ctx, resolver.Selection{Commits: ids})
	page.Commits = privacy.Redacted(ctx, p.gate, log.Commits)
	return page, err
}

// commit shows one commit, or the review of a range.
func (p pageRequest) commit(ctx context.Context) (any, error) {
	revision := cmp.Or(p.revision(), "HEAD")

	answer, err := p.resolver.Resolve(ctx, revision)
	if err != nil {
		return nil, err
	}
	if view.IsReview(revision, answer) {
		return privacy.Redacted(ctx, p.gate, report.OfReview(answer)), nil
	}

	commit := answer.Commits[0]
	page := privacy.Redacted(ctx, p.gate, view.CommitPage{Commit: commit, Files: view.ChangedFiles(commit)})

	spotlight := view.SpotlightOnCommits(answer.Commits)
	for _, tree := range spotlight.Trees {
		timeline, err := p.reader.Overview(ctx, tree, spotlight)
		if err != nil {
			return nil, err
		}
		page.Timelines = append(page.Timelines, timeline)
	}
	return page, nil
}

func (p pageRequest) directory(ctx context.Context) (view.Directory, error) {
	files, err := p.repo.TrackedFiles(ctx)
	if err != nil {
		return view.Directory{}, err
	}
	return privacy.Redacted(ctx, p.gate, view.DirectoryOf(files, p.parameters.Get("directory"))), nil
}

// file takes a path from the top of the repository, wherever in it the server was started.
func (p pageRequest) file(ctx context.Context) (view.FilePage, error) {
	number, err := p.pageNumber()
	if err != nil {
		return view.FilePage{}, err
	}
	path := p.parameters.Get("file")
	if !filepath.IsLocal(path) {
		return view.FilePage{}, &apiError{
			status:  http.StatusBadRequest,
			Tag:     "InvalidRequestError",
			Message: fmt.Sprintf("%.200q is not a path inside the repository", path),
			Hint:    "choose one under Files",
		}
	}

	top, err := p.repo.Line(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return view.FilePage{}, err
	}
	lines := resolver.FileLines{File: filepath.Join(top, path)}
	if p.revision() != "" {
		if lines.Revision, err = p.repo.CommitID(ctx, p.revision()); err != nil {
			err = fmt.Errorf("%w %.200q", git.ErrUnknownRevision, p.revision())
			return view.FilePage{}, hint.Wrap(err, "name one commit that this clone has")
		}
	}

	blame, err := p.resolver.Blame(ctx, lines)
	if err != nil {
		return view.FilePage{}, err
	}
	return p.reader.File(ctx, blame, lines.Revision, number), nil
}

func (p pageRequest) statistics(ctx context.Context) (view.Statistics, error) {
	query, err := statsQuery(p.parameters)
	if err != nil {
		return view.Statistics{}, err
	}
	figures, err := p.resolver.Figures(ctx, query)
	if err != nil {
		return view.Statistics{}, err
	}
	return privacy.Redacted(ctx, p.gate, view.StatisticsOf(figures, p.revision())), nil
}

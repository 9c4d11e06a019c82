package forge

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"
)

type gitLab struct {
	api
	// root is the path of the project in the API.
	root string
}

type pipeline struct {
	ID                     int64
	Name, SHA, Ref, Status string
	URL                    string `json:"web_url"`
}

func (p pipeline) run() Run {
	state, hasEnded := map[string]state{
		"success": passed, "failed": failed, "canceled": stopped, "skipped": stopped, "manual": stopped,
	}[p.Status]
	if !hasEnded {
		state = going
	}
	return Run{ID: p.ID, Workflow: cmp.Or(p.Name, "pipeline"), URL: p.URL, SHA: p.SHA, Branch: p.Ref, apiID: p.ID, state: state}
}

func (g gitLab) run(ctx context.Context, id string) (Run, error) {
	var found pipeline
	err := g.get(ctx, g.root+"/pipelines/"+id, &found)
	return found.run(), err
}

func (g gitLab) runsOf(ctx context.Context, branch string) iter.Seq2[Run, error] {
	return func(yield func(Run, error) bool) {
		pipelines, err := g.pipelinesOf(ctx, branch)
		if err != nil {
			yield(Run{}, err)
		}
		for _, found := range pipelines {
			if !yield(found.run(), nil) {
				return
			}
		}
	}
}

// pipelinesOf returns the last 100 of a branch, and of each of its open merge requests, which have refs of their own.
func (g gitLab) pipelinesOf(ctx context.Context, branch string) (all []pipeline, err error) {
	var requests []struct{ IID int }
	if err := g.get(ctx, g.root+"/merge_requests?state=opened&source_branch="+url.QueryEscape(branch), &requests); err != nil {
		return nil, err
	}

	paths := []string{"/pipelines?per_page=100&ref=" + url.QueryEscape(branch)}
	for _, request := range requests {
		paths = append(paths, fmt.Sprintf("/merge_requests/%d/pipelines?per_page=100", request.IID))
	}
	for _, path := range paths {
		var pipelines []pipeline
		if err := g.get(ctx, g.root+path, &pipelines); err != nil {
			return nil, err
		}
		all = append(all, pipelines...)
	}

	slices.SortFunc(all, func(a, b pipeline) int { return cmp.Compare(b.ID, a.ID) })
	return slices.CompactFunc(all, func(a, b pipeline) bool { return a.ID == b.ID }), nil
}

func (g gitLab) failedJobs(ctx context.Context, run Run) (jobs []job, err error) {
	var failed []struct {
		ID           int64
		Name         string
		AllowFailure bool `json:"allow_failure"`
	}
	if err := g.get(ctx, fmt.Sprintf("%s/pipelines/%d/jobs?scope=failed&per_page=100", g.root, run.apiID), &failed); err != nil {
		return nil, err
	}

	for _, found := range failed {
		if !found.AllowFailure {
			jobs = append(jobs, job{found.Name, fmt.Sprintf("%s/jobs/%d/trace", g.root, found.ID)})
		}
	}
	return jobs, nil
}

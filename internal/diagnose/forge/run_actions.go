package forge

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// actions is the API for workflow runs that GitHub and Gitea have in common.
type actions struct {
	api
	// root is the path of the repository in the API.
	root string
}

type progress struct{ Status, Conclusion string }

func (p progress) state() state {
	switch {
	case p.Status != "completed":
		return going
	case p.Conclusion == "success":
		return passed
	case p.Conclusion == "failure" || p.Conclusion == "timed_out" || p.Conclusion == "startup_failure":
		return failed
	}
	return stopped
}

type workflowRun struct {
	progress
	ID             int64
	Name, Path     string
	URL            string      `json:"html_url"`
	HeadSHA        string      `json:"head_sha"`
	HeadBranch     string      `json:"head_branch"`
	PullRequests   []pullEvent `json:"pull_requests"`
	Repository     owned
	HeadRepository owned `json:"head_repository"`
}

type owned struct {
	FullName string `json:"full_name"`
}

func (w workflowRun) run() Run {
	definition, ref, _ := strings.Cut(w.Path, "@")
	run := Run{
		Workflow: cmp.Or(w.Name, definition), URL: w.URL, SHA: w.HeadSHA, Branch: cmp.Or(w.HeadBranch, ref),
		apiID: w.ID, definition: definition, state: w.state(),
	}

	// Gitea 1.25 counts the runs of each repository in its addresses, and those of all in its API.
	run.ID, _ = strconv.ParseInt(path.Base(w.URL), 10, 64)
	run.ID = cmp.Or(run.ID, w.ID)

	if len(w.PullRequests) > 0 {
		run.pullBase = w.PullRequests[0].Base.SHA
	}
	return run
}

// listing is a page of runs or of jobs.
type listing struct {
	Total int           `json:"total_count"`
	Runs  []workflowRun `json:"workflow_runs"`
	Jobs  []struct {
		progress
		ID   int64
		Name string
	}
}

// pages reads a list to its end, or to maxRuns entries. The path ends in "?" or "&".
func (a actions) pages(ctx context.Context, path string) iter.Seq2[listing, error] {
	return func(yield func(listing, error) bool) {
		for number, seen := 1, 0; seen < maxRuns; number++ {
			var page listing
			err := a.get(ctx, fmt.Sprintf("%s%sper_page=100&limit=100&page=%d", a.root, path, number), &page)

			size := len(page.Runs) + len(page.Jobs)
			seen += size
			if !yield(page, err) || size == 0 || seen >= page.Total {
				return
			}
		}
	}
}

// runs returns those of a list that pass a test.
func (a actions) runs(ctx context.Context, path string, keep func(workflowRun) bool) iter.Seq2[Run, error] {
	return func(yield func(Run, error) bool) {
		for page, err := range a.pages(ctx, path) {
			if err != nil {
				yield(Run{}, err)
				return
			}
			for _, found := range page.Runs {
				if keep(found) && !yield(found.run(), nil) {
					return
				}
			}
		}
	}
}

func (a actions) failedJobs(ctx context.Context, run Run) (jobs []job, err error) {
	for page, err := range a.pages(ctx, fmt.Sprintf("/actions/runs/%d/jobs?", run.apiID)) {
		if err != nil {
			return nil, err
		}
		for _, found := range page.Jobs {
			if found.state() == failed {
				jobs = append(jobs, job{found.Name, fmt.Sprintf("%s/actions/jobs/%d/logs", a.root, found.ID)})
			}
		}
	}
	return jobs, nil
}

type gitHub struct {
	actions
	// fork is the name of the repository whose branches are meant, and empty for this one.
	fork string
}

func (g *gitHub) run(ctx context.Context, id string) (Run, error) {
	var found workflowRun
	err := g.get(ctx, g.root+"/actions/runs/"+id, &found)
	g.fork = found.HeadRepository.FullName
	return found.run(), err
}

// runsOf leaves out the pull requests from other forks, whose branches may have the same name.
func (g *gitHub) runsOf(ctx context.Context, branch string) iter.Seq2[Run, error] {
	return g.runs(ctx, "/actions/runs?branch="+url.QueryEscape(branch)+"&", func(found workflowRun) bool {
		return strings.EqualFold(found.HeadRepository.FullName, cmp.Or(g.fork, found.Repository.FullName))
	})
}

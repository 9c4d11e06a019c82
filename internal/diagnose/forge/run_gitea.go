package forge

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"iter"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"provenance/internal/base/hint"
	"provenance/internal/git"
)

// gitea has no program that its users commonly have, so its API is called directly.
type gitea struct{ actions }

func openGitea(ctx context.Context, repo git.Repo, place repository) (gitea, error) {
	// Gitea may be served under a path.
	base := place.URL
	base.User, base.Path = nil, path.Dir(path.Dir(place.Path))
	name := strings.TrimPrefix(strings.TrimPrefix(place.Path, base.Path), "/")
	baseURL := base.JoinPath("api/v1").String()

	// No token is sent before the host has shown itself to be Gitea, which may want a login even for this.
	var about struct{ Version string }
	err := api{send: overHTTP(baseURL, "")}.get(ctx, "/version", &about)
	if wantsLogin := errors.Is(err, errRefused) && strings.Contains(err.Error(), "signed in"); !wantsLogin && about.Version == "" {
		const how = "for GitHub or GitLab, log in with 'gh auth login' or 'glab auth login'; " +
			"for Gitea, give the run's address; " + orGiveTheLog
		return gitea{}, hint.Wrap(fmt.Errorf("%s does not answer as Gitea, and neither gh nor glab is logged in to it", place.Host), how)
	}

	return gitea{actions{root: "/repos/" + name, api: api{
		send:       overHTTP(baseURL, giteaLogin(ctx, repo, place)),
		howToLogIn: "set GITEA_TOKEN to a token that may read the repository, " + orGiveTheLog,
	}}}, nil
}

// giteaLogin returns GITEA_TOKEN, or else the login that git has for the host, or nothing. It never asks.
func giteaLogin(ctx context.Context, repo git.Repo, place repository) (authorization string) {
	if token := os.Getenv("GITEA_TOKEN"); token != "" {
		return "token " + token
	}

	repo.Env = slices.Concat(repo.Env, []string{"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never"})
	filled, err := repo.Pipe(ctx, []byte("url="+place.String()+"\n"), "credential", "fill")
	if err != nil {
		return "" // a public repository needs none
	}

	login := map[string]string{}
	for line := range strings.SplitSeq(string(filled), "\n") {
		key, value, _ := strings.Cut(line, "=")
		login[key] = value
	}
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(login["username"]+":"+login["password"]))
}

// run searches the list, since the API does not know a run by the number in its address.
func (g gitea) run(ctx context.Context, id string) (Run, error) {
	isWanted := func(found workflowRun) bool { return strconv.FormatInt(found.run().ID, 10) == id }
	for run, err := range g.runs(ctx, "/actions/runs?", isWanted) {
		return run, err
	}
	return Run{}, fmt.Errorf("%s %w with the number %s among its last %d", strings.TrimPrefix(g.root, "/repos/"), errNoRuns, id, maxRuns)
}

// runsOf also finds the runs of the branch's open pull requests, which Gitea files under no branch.
func (g gitea) runsOf(ctx context.Context, branch string) iter.Seq2[Run, error] {
	return func(yield func(Run, error) bool) {
		pulls, err := g.openPulls(ctx, g.root)
		if err != nil {
			yield(Run{}, err)
			return
		}

		// bases has what each ref of the branch builds on.
		bases := map[string]string{branch: ""}
		for _, pull := range pulls {
			if ref := fmt.Sprintf("refs/pull/%d/head", pull.Number); pull.Head.Ref == branch || ref == branch {
				bases[ref] = pull.Base.SHA
			}
		}

		for run, err := range g.runs(ctx, "/actions/runs?", func(workflowRun) bool { return true }) {
			base, isOfBranch := bases[run.Branch]
			run.pullBase = base
			if (isOfBranch || err != nil) && !yield(run, err) {
				return
			}
		}
	}
}

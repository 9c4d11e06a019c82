package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"provenance/internal/base/hint"
	"provenance/internal/base/lazy"
	"provenance/internal/git"
)

// A repository is a project on a forge, by the address of its home page.
type repository struct {
	url.URL
	// isGuessed is true if the remote is reached by SSH, so that the page's scheme and port are not known.
	isGuessed bool
}

// name returns "owner/name", or on GitLab "group/subgroup/name".
func (r repository) name() string { return strings.Trim(r.Path, "/") }

// A clone is where the current branch's runs may be.
type clone struct {
	// branch has the name that it has on the forge. It is empty for a detached HEAD.
	branch string
	// repositories start with the branch's own remote. A fork's pull requests run in the one named upstream.
	repositories []repository
}

func readClone(ctx context.Context, repo git.Repo) (clone, error) {
	setup, err := repo.Setup(ctx)
	if err != nil {
		return clone{}, err
	}

	var found clone
	found.branch, _ = repo.Line(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	pushRemote, _ := repo.Line(ctx, "for-each-ref", "--format=%(push:remotename)", "refs/heads/"+found.branch)
	if found.branch != "" && pushRemote != "" {
		found.branch = nameOnRemote(ctx, repo, pushRemote, found.branch)
	}

	for _, remote := range []string{pushRemote, repo.DefaultRemote(ctx, setup), "origin", "upstream"} {
		if !slices.Contains(setup.Remotes(), remote) {
			continue
		}
		address, _ := repo.Line(ctx, "remote", "get-url", "--", remote)
		if home, isHosted := homeOf(ctx, address); isHosted && !slices.ContainsFunc(found.repositories, home.is) {
			found.repositories = append(found.repositories, home)
		}
	}

	if len(found.repositories) == 0 {
		return clone{}, hint.Wrap(errors.New("no remote of this repository is on a forge"), "pass the log with --log")
	}
	return found, nil
}

// nameOnRemote is a branch's own name if it was pushed under that, and otherwise that of the branch that it tracks.
func nameOnRemote(ctx context.Context, repo git.Repo, remote, branch string) string {
	if _, err := repo.CommitID(ctx, "refs/remotes/"+remote+"/"+branch); err == nil {
		return branch
	}
	tracked, _ := repo.Line(ctx, "config", "branch."+branch+".merge")
	return cmp.Or(strings.TrimPrefix(tracked, "refs/heads/"), branch)
}

func (r repository) is(other repository) bool {
	return r.Host == other.Host && strings.EqualFold(r.name(), other.name())
}

// homeOf returns the repository that a remote's address names. Credentials in the address stay in it.
func homeOf(ctx context.Context, address string) (home repository, isHosted bool) {
	endpoint, err := transport.NewEndpoint(address)
	if err != nil || endpoint.Host == "" {
		return repository{}, false
	}

	home.URL = url.URL{Scheme: "https", Host: endpoint.Host}
	switch endpoint.Protocol {
	case "http", "https":
		if parsed, err := url.Parse(address); err == nil {
			home.URL = *parsed
		}
	case "ssh":
		home.Host, home.isGuessed = hostBehindAlias(ctx, endpoint.Host), true
	}
	home.Path = "/" + strings.TrimSuffix(strings.Trim(endpoint.Path, "/"), ".git")
	return home, true
}

// hostBehindAlias reads ssh's settings, in which people with two accounts give one host two names.
func hostBehindAlias(ctx context.Context, alias string) string {
	host := alias
	settings, _ := exec.CommandContext(ctx, "ssh", "-G", "--", alias).Output() // without ssh there are no aliases
	for line := range strings.Lines(string(settings)) {
		if name, found := strings.CutPrefix(line, "hostname "); found {
			host = strings.TrimSpace(name)
		}
	}

	// These serve SSH on port 443.
	return cmp.Or(map[string]string{"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}[host], host)
}

var (
	runPath   = lazy.Regexp(`^(/.+?)/(?:actions/runs|-/pipelines)/(\d+)(?:/.*)?$`)
	runNumber = lazy.Regexp(`^\d+$`)
)

// IsRun reports whether a word is meant as a run's id or address, and not as a range.
func IsRun(word string) bool { return runNumber().MatchString(word) || strings.Contains(word, "://") }

// placesOf returns the repositories to ask for a run that is given by its id or its address.
func (c clone) placesOf(run string) (places []repository, id string, err error) {
	if runNumber().MatchString(run) {
		return c.repositories, run, nil
	}

	address, err := url.Parse(run)
	if err != nil || !runPath().MatchString(address.Path) {
		err := fmt.Errorf("%.200q is neither the id nor the address of a run", run)
		return nil, "", hint.Wrap(err, "an address ends in /actions/runs/ID or /-/pipelines/ID")
	}
	match := runPath().FindStringSubmatch(address.Path)

	// The user's login goes along, so an address that someone else wrote must not choose the host.
	for _, known := range c.repositories {
		if !strings.EqualFold(known.Hostname(), address.Hostname()) {
			continue
		}
		if known.isGuessed {
			known.Scheme, known.Host = address.Scheme, address.Host
		}
		known.Path = match[1]
		return []repository{known}, match[2], nil
	}
	err = fmt.Errorf("the run is on %.100s, where this repository has no remote", address.Hostname())
	return nil, "", hint.Wrap(err, "run this in a clone of the run's repository")
}

// runsAt returns the way to a repository's runs. own is the repository that the branch is pushed to.
func runsAt(ctx context.Context, repo git.Repo, place, own repository) (runSource, error) {
	host := strings.ToLower(place.Hostname())
	switch {
	case strings.Contains(host, "github") || strings.HasSuffix(host, ".ghe.com") || gh.isLoggedIn(ctx, host):
		api, err := gh.apiAt(ctx, host)
		source := &gitHub{actions: actions{api, "/repos/" + place.name()}}
		if !place.is(own) {
			source.fork = own.name()
		}
		return source, err
	case strings.Contains(host, "gitlab") || glab.isLoggedIn(ctx, host):
		api, err := glab.apiAt(ctx, host)
		return gitLab{api, "/projects/" + url.PathEscape(place.name())}, err
	default:
		return openGitea(ctx, repo, place)
	}
}

package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// FetchedRefs are all of a remote's refs under one prefix, as a fetch has left them in a temporary repository.
type FetchedRefs struct {
	Repo   Repo
	Setup  *Setup
	Remote Remote
	// RemotePrefix and LocalPrefix are what the refs' names start with there and here.
	RemotePrefix, LocalPrefix string
}

// keptPrefix is where [FetchedRefs.Delete] lists the refs that stay.
const keptPrefix = "refs/kept/"

// Delete removes from the remote the refs that isDoomed picks by the rest of their names, and returns
// git's reason for each that was refused, by its whole name. It touches no ref that was made or moved since the fetch.
//
// git compares every name on a command line with every ref of the remote, which takes quadratic time.
// So this names none: it has git prune whatever is not in a copy of the refs that stay.
func (f FetchedRefs) Delete(ctx context.Context, isDoomed func(name string) bool) (map[string]string, error) {
	refs, err := f.Repo.Refs(ctx, f.LocalPrefix)
	if err != nil {
		return nil, err
	}

	var kept strings.Builder
	doomed := map[string]bool{}
	for name, id := range refs {
		if isDoomed(name) {
			doomed[f.RemotePrefix+name] = true
			fmt.Fprintf(&kept, "delete %s%s\n", keptPrefix, name) // an earlier call may have kept it
		} else {
			fmt.Fprintf(&kept, "update %s%s %s\n", keptPrefix, name, id)
		}
	}
	if len(doomed) == 0 {
		return nil, nil
	}
	if _, err := f.Repo.Pipe(ctx, []byte(kept.String()), "update-ref", "--stdin"); err != nil {
		return nil, err
	}

	refused, err := f.pruneToKept(ctx)
	maps.DeleteFunc(refused, func(ref, _ string) bool { return !doomed[ref] })
	return refused, err
}

func (f FetchedRefs) pruneToKept(ctx context.Context) (refused map[string]string, err error) {
	remote, err := f.trackedRemote(ctx)
	if err != nil {
		return nil, err
	}
	refspecs := []string{keptPrefix + "*:" + f.RemotePrefix + "*"}

	// A remote rewrites its whole list of packed refs for each deletion, but only once for an atomic push.
	refused, err = f.Repo.push(ctx, remote, refspecs, "--prune", "--force-with-lease", "--atomic")
	if isSettled := (err == nil && len(refused) == 0) || errors.Is(err, ErrTimeout); isSettled {
		return nil, err
	}
	return f.Repo.push(ctx, remote, refspecs, "--prune", "--force-with-lease")
}

// trackedRemote makes the fetched refs those that --force-with-lease holds the remote's against.
func (f FetchedRefs) trackedRemote(ctx context.Context) (Remote, error) {
	remote := f.Remote

	// Only a remote with a name can have settings.
	if !slices.Contains(f.Setup.Remotes(), remote.Name) {
		remote.Name = "provenance-destination"
		if _, err := f.Repo.Output(ctx, "config", "--", "remote."+remote.Name+".url", f.Remote.Name); err != nil {
			return Remote{}, err
		}
	}

	tracking := "+" + f.RemotePrefix + "*:" + f.LocalPrefix + "*"
	_, err := f.Repo.Output(ctx, "config", "--", "remote."+remote.Name+".fetch", tracking)
	return remote, err
}

package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"provenance/internal/base/lazy"
)

// Remote is another repository, and the terms on which to talk to it.
type Remote struct {
	// Name is a remote's name, or a URL.
	Name string
	// Timeout bounds one exchange. Zero means a minute.
	Timeout time.Duration
	Prompts Prompts
}

// Prompts says how git may ask for credentials that no helper or agent has.
type Prompts int

// The ways to ask.
const (
	AskPassOnly Prompts = iota // through an askpass program, as CI systems set one up, but not on the terminal
	NoPrompts
	AnyPrompt
)

// ErrTimeout means that a remote took too long.
var ErrTimeout = errors.New("no answer")

// String returns the name without any credentials that a URL has in it.
func (r Remote) String() string { return withoutCredentials(r.Name) }

// urlCredentials knows that over HTTP a token may stand alone.
// Elsewhere a name alone, as in ssh://git@host, is no secret.
var urlCredentials = lazy.Regexp(`(https?://)[^/\s]*@`, `(://)[^/\s:]*:[^/\s]*@`)

func withoutCredentials(text string) string { return urlCredentials().ReplaceAllString(text, "$1$2") }

// Fetch brings commit ids or refspecs, with depth commits of history each, or all of it if depth
// is 0. It is meant for a repository from [History] or [Setup], since a depth changes
// the shallow state.
func (r Repo) Fetch(ctx context.Context, remote Remote, depth int, refspecs ...string) error {
	if depth > 0 {
		return r.fetch(ctx, remote, refspecs, "--depth="+strconv.Itoa(depth))
	}
	return r.fetch(ctx, remote, refspecs)
}

// FetchNames is [Repo.Fetch] for commits and trees alone. A remote that cannot filter sends the files too.
func (r Repo) FetchNames(ctx context.Context, remote Remote, refspecs ...string) error {
	return r.fetch(ctx, remote, refspecs, "--filter=blob:none")
}

func (r Repo) fetch(ctx context.Context, remote Remote, refspecs []string, options ...string) error {
	// Keeping the pack saves compressing each object again.
	args := []string{
		"-c", "fetch.unpackLimit=1",
		"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules",
		"--no-auto-maintenance", "--no-write-commit-graph", "--no-show-forced-updates", "--prune", "--refmap=",
	}

	_, err := r.exchange(ctx, remote, append(args, options...), refspecs)
	if failure, ok := errors.AsType[*Error](err); ok && failure.ExitCode == 1 && failure.Stderr == "" {
		return nil // with a depth, this is how git says that no pattern matched
	}
	return err
}

// Refs returns the ids of the refs under prefix, by the rest of their names.
func (r Repo) Refs(ctx context.Context, prefix string) (map[string]string, error) {
	out, err := r.Output(ctx, "for-each-ref", "--format=%(objectname) %(refname)", prefix)

	refs := map[string]string{}
	for line := range strings.Lines(string(out)) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		refs[strings.TrimPrefix(name, prefix)] = id
	}
	return refs, err
}

// Update sets a remote ref to the commit New, or deletes it if New is empty. It takes place only
// if the ref is still at Old, or, where Old is empty, if the ref is absent or New descends from it.
type Update struct{ Ref, Old, New string }

// Push makes the updates, each by itself, and returns git's reason for each ref that was refused.
// It runs no hook, and pushes no tag.
func (r Repo) Push(ctx context.Context, remote Remote, updates []Update) (refused map[string]string, err error) {
	var leases, refspecs []string
	for _, update := range updates {
		if update.Old != "" {
			leases = append(leases, "--force-with-lease="+update.Ref+":"+update.Old)
		}
		refspecs = append(refspecs, update.New+":"+update.Ref)
	}
	return r.push(ctx, remote, refspecs, leases...)
}

func (r Repo) push(
	ctx context.Context, remote Remote, refspecs []string, options ...string,
) (refused map[string]string, err error) {
	args := []string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"}
	args = append(args, options...)

	out, err := r.exchange(ctx, remote, args, refspecs)

	// Git prints "!", "FROM:TO" and the reason for each ref that was refused.
	refused = map[string]string{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) == 3 && fields[0] == "!" {
			_, ref, _ := strings.Cut(fields[1], ":")
			refused[ref] = fields[2]
		}
	}

	if len(refused) > 0 {
		return refused, nil
	}
	return nil, err
}

// exchange runs a command that talks to the remote, on the remote's terms.
func (r Repo) exchange(ctx context.Context, remote Remote, args, refs []string) ([]byte, error) {
	timeout := cmp.Or(remote.Timeout, time.Minute)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w within %v", ErrTimeout, timeout))
	defer cancel()

	cmd, stderr := r.command(ctx, slices.Concat(args, []string{"--", remote.Name}, refs))
	if remote.Prompts != AnyPrompt {
		cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
		detach(cmd)
	}
	if remote.Prompts == NoPrompts {
		cmd.Env = append(cmd.Env, "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never")
	}

	// An ssh master process may outlive git, and keep its pipes open. That is no failure.
	cmd.WaitDelay = 200 * time.Millisecond
	out, err := cmd.Output()
	if cmd.ProcessState != nil && cmd.ProcessState.Success() {
		return out, nil
	}

	err = explain(ctx, err, args, stderr)
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Stderr = withoutCredentials(failure.Stderr)
	}
	return out, err
}

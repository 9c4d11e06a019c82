package resolver

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/trace/attribution"
	"provenance/trailer"
)

// tracing is the work on one answer.
type tracing struct {
	*Resolver
	history  *git.History
	reader   *activity.Reader
	isByUser func(git.Commit) bool

	// searchesAll says that commits which name a session are searched for others too.
	searchesAll bool
	// paths, if set, are the only files whose lines are traced.
	paths []string
}

func (r *Resolver) newTracing(ctx context.Context) *tracing {
	repo := git.Repo{Dir: r.Dir}
	isByUser := sync.OnceValue(func() func(git.Commit) bool { return repo.IsByUser(ctx) })

	return &tracing{
		Resolver: r,
		history:  git.NewHistory(r.Dir, r.NoFetch),
		reader:   activity.NewReader(ctx, repo, r.Store, activity.Rules{Checks: r.Checks}),
		isByUser: func(commit git.Commit) bool { return isByUser()(commit) },
	}
}

// tracedCommit is a commit with all that has been found out about it so far.
type tracedCommit struct {
	git.Commit
	links []*tracedLink
	// squashed are the commits of the pull request that it may be the squash of.
	squashed []git.Commit
	diff     *git.Diff

	// isSearched says that sessions which it does not name may be linked to it.
	isSearched bool
	// sessionsBefore counts this machine's sessions that ran in the repository shortly before it.
	sessionsBefore int
	// published has the trees that the remote says wrote it.
	published []string
	// leadsAreGuesses says that those wrote other commits, which this one may be the squash of.
	leadsAreGuesses bool

	// These are by the id of a root. lastEdits has the tree's last edit of each of the commit's files.
	// amended has those of the added lines that came in by an amend.
	added, removed, amended map[string][]attribution.Line
	lastEdits               map[string]map[string]*activity.Edit

	// isInDoubt says that a tree wrote some of its lines, but too few for a link.
	isInDoubt bool

	// failure is why a place that may have one of its sessions could not be searched.
	failure error
	absence Absence
}

// tracedLink is a link with what its tree did.
type tracedLink struct {
	Link
	activity activity.Tree
	// end is the last step that can have gone into the commit.
	end activity.Step
	// endsLate says that this step made the commit, though it was logged in the second after it.
	endsLate bool
}

func (l *tracedLink) setMaker(maker candidate) {
	l.MadeBy = maker.call()
	l.end = maker.Step
	l.endsLate = maker.needsDelay
}

// written is the end of the second in which the commit was first made. A rebase keeps that time.
func (c *tracedCommit) written() activity.Step {
	last := c.AuthorTime
	for _, squashed := range c.squashed {
		if squashed.AuthorTime.After(last) {
			last = squashed.AuthorTime
		}
	}
	return activity.Step{Time: last.UnixMilli() + 999}
}

// committed is the end of the second in which this version of the commit was made.
func (c *tracedCommit) committed() activity.Step {
	return activity.Step{Time: c.CommitTime.UnixMilli() + 999}
}

// editsLast is how long after an edit a commit may still be taken for its result.
const editsLast = 7 * 24 * time.Hour

// firstWritten is the author's time, or for a squash, that of the first commit behind it.
func (c *tracedCommit) firstWritten() time.Time {
	first := c.AuthorTime
	for _, squashed := range c.squashed {
		if squashed.AuthorTime.Before(first) {
			first = squashed.AuthorTime
		}
	}
	return first
}

// earliestEdit is the time before which an edit of a session that the commit does not name proves nothing.
func (c *tracedCommit) earliestEdit() time.Time { return c.firstWritten().Add(-editsLast) }

func (c *tracedCommit) resolvedLinks() []*tracedLink {
	return slices.DeleteFunc(slices.Clone(c.links), func(link *tracedLink) bool { return link.Status != Resolved })
}

func (c *tracedCommit) linkTo(rootID string) *tracedLink {
	for _, link := range c.links {
		if link.ID == rootID || link.Root.ID == rootID {
			return link
		}
	}
	return nil
}

func (c *tracedCommit) fail(cause error, format string, args ...any) {
	if cause != nil && c.failure == nil {
		c.failure = fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), cause)
	}
}

func (c *tracedCommit) report() Commit {
	commit := Commit{
		SHA:          c.SHA,
		Subject:      c.Subject,
		Author:       c.Author,
		Time:         c.CommitTime.UnixMilli(),
		AuthorTime:   c.AuthorTime.UnixMilli(),
		Sessions:     []Link{},
		Absence:      c.absence,
		SearchFailed: c.failure != nil,
	}
	for _, link := range c.links {
		link.Until = link.end.Time
		commit.Sessions = append(commit.Sessions, link.Link)
	}
	if c.diff != nil && len(c.resolvedLinks()) > 0 {
		commit.Added = c.diff.Added()
	}
	return commit
}

// withMentions starts a link for each session that a commit's message names.
func (t *tracing) withMentions(commits []git.Commit) []*tracedCommit {
	agents := t.Store.Agents()

	traced := make([]*tracedCommit, len(commits))
	for i, commit := range commits {
		traced[i] = &tracedCommit{Commit: commit}
		for _, mention := range trailer.Find([]byte(commit.Message), agents) {
			link := Link{ID: mention.ID, Agent: mention.Agent, Basis: Message}
			if mention.Final {
				link.Basis = Trailer
			}
			traced[i].links = append(traced[i].links, &tracedLink{Link: link})
		}
	}
	return traced
}

// trace finds the sessions of commits, and the edits behind their lines. It asks their messages
// first, then this machine's transcripts, and for what is left, the remote.
func (t *tracing) trace(ctx context.Context, commits []*tracedCommit) error {
	t.linkSquashes(ctx, commits)

	var named []*Link
	for _, commit := range commits {
		commit.isSearched = t.searchesAll || len(commit.links) == 0 || commit.links[0].Basis == PullRequest
		for _, link := range commit.links {
			named = append(named, &link.Link)
		}
	}
	if err := t.locate(ctx, named); err != nil {
		return err
	}

	local, err := t.searchHere(ctx, commits)
	if err != nil {
		return err
	}
	if err := t.link(ctx, commits, local); err != nil {
		return err
	}

	shared, fetched, err := t.searchRemote(ctx, commits)
	if err != nil {
		return err
	}
	if err := t.link(ctx, shared, fetched); err != nil {
		return err
	}
	return t.explain(ctx, commits)
}

// pool is the sessions that a search has found for some commits.
type pool struct {
	sessions []*activity.Session
	// isFetched is true if they are not this machine's. trees then has the way to each root.
	isFetched bool
	trees     map[string]Tree
}

// link gives commits their links to the sessions of a pool, and traces their lines.
func (t *tracing) link(ctx context.Context, commits []*tracedCommit, pool pool) error {
	t.linkByEvidence(ctx, commits, pool)
	if err := t.attachFound(ctx, commits, pool); err != nil {
		return err
	}

	// Git works out the diffs while the transcripts are read.
	var diffs sync.WaitGroup
	diffs.Go(func() { t.readDiffs(ctx, withLinesToTrace(commits)) })
	err := t.readTrees(ctx, commits)
	diffs.Wait()
	if err != nil {
		return err
	}

	if err := t.traceLines(ctx, commits, pool); err != nil {
		return err
	}

	for _, commit := range commits {
		commit.linkByEdits(len(t.paths) == 0)
	}
	if err := t.attachFound(ctx, commits, pool); err != nil {
		return err
	}
	return t.readTrees(ctx, commits)
}

// attachFound resolves the links that a search has made.
func (t *tracing) attachFound(ctx context.Context, commits []*tracedCommit, pool pool) error {
	for _, commit := range commits {
		for _, link := range commit.links {
			if link.Status != "" {
				continue
			}
			if link.Tree = pool.trees[link.ID]; pool.isFetched {
				link.Status = Resolved
				continue
			}

			lacking, err := attach(ctx, []*Link{&link.Link}, t.Store)
			if err != nil {
				return err
			}
			if len(lacking) > 0 { // only a subagent's transcript is left
				link.Status = Missing
				link.Absence = t.notHere(link.Agent)
			}
		}
	}
	return nil
}

// readTrees gives each resolved link what its tree did, and the call that made the commit.
func (t *tracing) readTrees(ctx context.Context, commits []*tracedCommit) error {
	if t.searchesAll {
		if err := t.loadCachedTrees(ctx, commits); err != nil {
			return err
		}
	}

	for _, commit := range commits {
		if err := t.readTreesOf(ctx, commit); err != nil {
			return err
		}
	}
	return nil
}

func (t *tracing) readTreesOf(ctx context.Context, commit *tracedCommit) (err error) {
	for _, link := range commit.resolvedLinks() {
		if link.activity != nil {
			continue
		}
		if link.activity, err = t.reader.Tree(ctx, link.Store, link.Root.ID); err != nil {
			return err
		}
		if link.MadeBy != nil {
			continue
		}

		link.end = commit.written()
		if amended := commit.amended[link.Root.ID]; len(amended) > 0 {
			link.end = commit.committed()
			for _, line := range amended {
				commit.noteLastEdits(line.File, []*activity.Edit{line.Edit})
			}
		}

		counts := func(c candidate) bool { return c.proof != ByTrailer || link.Basis == Trailer }
		if maker, found := madeBy(commit.Commit, link.activity, counts); found && link.Basis != Edits {
			link.setMaker(maker)
		}
	}
	return nil
}

func (t *tracing) warn(ctx context.Context, cause error, format string, args ...any) {
	if cause != nil && ctx.Err() == nil && t.Warn != nil {
		t.Warn(fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), cause))
	}
}

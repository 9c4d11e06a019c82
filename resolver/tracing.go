package resolver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"provenance/internal/base/cachedb"
	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/trace/attribution"
	"provenance/internal/trace/identity"
	"provenance/sessionstore"
	"provenance/trailer"
)

// tracing is the work on one answer. What it finds of a commit depends neither on the
// command that asks, nor on the commits that are asked about with it.
type tracing struct {
	*Resolver
	history    *git.History
	repository *identity.Repository
	reader     *activity.Reader
	attributor *attribution.Attributor
	isByUser   func(git.Commit) bool

	// trees has those that have been read, by their roots.
	trees map[string]outlinedTree
}

type outlinedTree struct {
	Tree
	outlines []*activity.Outline
}

func (r *Resolver) newTracing(ctx context.Context) *tracing {
	repo := git.Repo{Dir: r.Dir}
	isByUser := sync.OnceValue(func() func(git.Commit) bool { return repo.IsByUser(ctx) })

	t := &tracing{
		Resolver:   r,
		history:    git.NewHistory(r.Dir, r.NoFetch),
		repository: identity.Of(ctx, repo),
		reader:     r.NewReader(),
		isByUser:   func(commit git.Commit) bool { return isByUser()(commit) },
		trees:      map[string]outlinedTree{},
	}
	t.history.Blames = cachedb.EntriesIn(r.CacheDir, "blame-2.db")
	t.attributor = attribution.New(ctx, t.history, t.repository, t.reader, r.CacheDir)
	t.attributor.Progress = r.Progress
	return t
}

func (t *tracing) close() {
	t.attributor.Close()
	t.reader.Close()
	t.history.Close()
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

// trace links commits, and explains those that are left without a link.
func (t *tracing) trace(ctx context.Context, commits []*tracedCommit, readsAll bool) error {
	if err := t.link(ctx, commits, readsAll); err != nil {
		return err
	}
	return t.explain(ctx, commits)
}

// link finds the sessions of commits, and the edits behind their lines. It asks their messages
// first, for what is left this machine's transcripts, and then the remote. With readsAll, a
// commit in which no session can have had a hand gets an attribution too.
func (t *tracing) link(ctx context.Context, commits []*tracedCommit, readsAll bool) error {
	if err := t.traceNamed(ctx, commits); err != nil {
		return err
	}

	// A commit whose own sessions explain every line costs no search, however large the store.
	open := only(commits, func(c *tracedCommit) bool {
		return len(c.resolvedLinks()) == 0 || (c.attribution != nil && c.attribution.HasUntracedLines)
	})
	if err := t.searchHere(ctx, open); err != nil {
		return err
	}
	if err := t.linkCandidates(ctx, open, readsAll); err != nil {
		return err
	}

	shared, err := t.searchRemote(ctx, open)
	if err != nil {
		return err
	}
	if err := t.linkCandidates(ctx, shared, readsAll); err != nil {
		return err
	}

	for _, commit := range commits {
		commit.extendToAmend()
	}
	return nil
}

// traceUncommitted traces the index, or the worktree, as if it were committed now.
func (t *tracing) traceUncommitted(ctx context.Context, onlyStaged bool) (*tracedCommit, error) {
	repo := git.Repo{Dir: t.Dir}
	read := repo.WorktreeDiff
	if onlyStaged {
		read = repo.StagedDiff
	}
	diff, err := read(ctx)
	if err != nil {
		return nil, err
	}

	// Work may lie in a checkout for longer than an edit is otherwise taken to last.
	change := &tracedCommit{Commit: diff.Commit, uncommitted: diff, firstChanged: diff.Commit.AuthorTime}
	for _, file := range diff.Files {
		info, err := os.Lstat(filepath.Join(t.attributor.Worktree(), file.Path))
		if err == nil && info.ModTime().Before(change.firstChanged) {
			change.firstChanged = info.ModTime()
		}
	}
	return change, t.trace(ctx, []*tracedCommit{change}, true)
}

// traceNamed resolves the links that the commits, or their pull requests, name.
func (t *tracing) traceNamed(ctx context.Context, commits []*tracedCommit) error {
	t.linkSquashes(ctx, commits)

	var named []*Link
	for _, commit := range commits {
		for _, link := range commit.links {
			named = append(named, &link.Link)
		}
	}
	if err := t.locate(ctx, named); err != nil {
		return err
	}

	for _, commit := range commits {
		commit.dropRepeatedLinks()
		t.noteRetention(commit)
	}

	commits = only(commits, func(c *tracedCommit) bool { return len(c.resolvedLinks()) > 0 })
	if err := t.readOutlines(ctx, commits); err != nil {
		return err
	}
	if err := t.attribute(ctx, commits); err != nil {
		return err
	}

	excluded := only(commits, func(c *tracedCommit) bool { return t.excludeStaleCopies(ctx, c) })
	return t.attribute(ctx, excluded)
}

// linkCandidates links commits to those of their candidates that made them, or wrote their lines.
func (t *tracing) linkCandidates(ctx context.Context, commits []*tracedCommit, readsAll bool) error {
	for _, commit := range commits {
		if err := t.linkByEvidence(ctx, commit); err != nil {
			return err
		}
	}

	commits = only(commits, func(c *tracedCommit) bool {
		return readsAll || len(c.resolvedLinks()) > 0 || t.attributor.HasEditsIn(c.period())
	})
	if err := t.attribute(ctx, commits); err != nil {
		return err
	}

	for _, commit := range commits {
		if err := t.linkWriters(ctx, commit); err != nil {
			return err
		}
	}
	return nil
}

func (t *tracing) attribute(ctx context.Context, commits []*tracedCommit) error {
	questions := make([]*attribution.Question, len(commits))
	for i, commit := range commits {
		questions[i] = commit.question()
	}

	answers, err := t.attributor.Attribute(ctx, questions)
	for i, answer := range answers {
		commits[i].attribution, commits[i].unread = answer.Attribution, answer.Err
	}
	return err
}

// readOutlines gives the named links their trees' outlines, and the calls that made the commits.
func (t *tracing) readOutlines(ctx context.Context, commits []*tracedCommit) error {
	// This machine's are read together, on every core and with one progress bar.
	var roots []string
	for _, commit := range commits {
		for _, link := range commit.resolvedLinks() {
			if !link.Snapshot {
				roots = append(roots, link.Root.ID)
			}
		}
	}
	var sessions []sessionstore.Session
	for _, id := range distinct(roots) {
		tree, err := t.Store.Tree(ctx, id)
		if err != nil {
			return err
		}
		sessions = append(sessions, tree...)
	}
	outlines, err := t.reader.Outlines(ctx, t.Store, sessions)
	if err != nil {
		return err
	}
	t.attributor.Add(t.Store, true, outlines)

	for _, commit := range commits {
		for _, link := range commit.resolvedLinks() {
			if link.outlines, err = t.outlinesOf(ctx, link.Tree); err != nil {
				return err
			}

			link.end = attribution.EndOf(commit.period().Written)
			counts := func(c candidate) bool { return c.proof != ByTrailer || link.Basis == Trailer }
			if maker, found := madeBy(commit.Commit, link.outlines, counts); found {
				link.setMaker(maker)
			}
		}
	}
	return nil
}

// outlinesOf reads a tree once, and makes it known to the attributor.
func (t *tracing) outlinesOf(ctx context.Context, tree Tree) ([]*activity.Outline, error) {
	if known, isKnown := t.trees[tree.Root.ID]; isKnown {
		return known.outlines, nil
	}

	sessions, err := t.StoreOf(tree).Tree(ctx, tree.Root.ID)
	if err != nil {
		return nil, err
	}
	return t.addTree(ctx, tree, sessions)
}

func (t *tracing) addTree(ctx context.Context, tree Tree, sessions []sessionstore.Session) ([]*activity.Outline, error) {
	outlines, err := t.reader.Outlines(ctx, t.StoreOf(tree), sessions)
	if err != nil {
		return nil, err
	}

	t.attributor.Add(t.StoreOf(tree), !tree.Snapshot, outlines)
	t.trees[tree.Root.ID] = outlinedTree{tree, outlines}
	return outlines, nil
}

// newLink returns a link to a tree that a search has found.
func (t *tracing) newLink(ctx context.Context, rootID, agent string, basis Basis) (*tracedLink, error) {
	link := &tracedLink{Link: Link{ID: rootID, Agent: agent, Basis: basis, Status: Resolved}}
	if known, isKnown := t.trees[rootID]; isKnown {
		link.Tree, link.outlines = known.Tree, known.outlines
		return link, nil
	}

	sessions, err := t.Store.Tree(ctx, rootID)
	root := slices.IndexFunc(sessions, func(session sessionstore.Session) bool { return session.ID == rootID })
	if root < 0 { // only a subagent's transcript is left
		link.Status, link.Absence = Missing, t.notHere(agent)
		return link, err
	}

	link.Tree = Tree{Root: sessions[root]}
	link.outlines, err = t.addTree(ctx, link.Tree, sessions)
	return link, err
}

func (t *tracing) warn(ctx context.Context, cause error, format string, args ...any) {
	if cause != nil && ctx.Err() == nil && t.Warn != nil {
		t.Warn(fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), cause))
	}
}

package publish

import (
	"context"
	"fmt"
	"slices"

	"filippo.io/age"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/privacy/redact"
	"provenance/internal/share/snapshot"
)

// Outcome is what became of a tree, or what would.
type Outcome struct {
	Candidate
	snapshot.Added
	// newLinks are those of the tree that the remote lacked.
	newLinks []snapshot.Link
	// Forgotten is true when a tombstone stands in its place.
	Forgotten bool
	// Leaks are where the snapshot had a secret. If there are any, it is replaced and not added to.
	Leaks []snapshot.Leak
	// Err says why nothing was published, and Unread why some of a transcript was not.
	Err, Unread error
}

// Total adds up the outcomes that did not fail.
func Total(outcomes []*Outcome) (total snapshot.Added) {
	for _, outcome := range outcomes {
		if outcome.Err == nil {
			total.Sessions += outcome.Sessions
			total.Events += outcome.Events
			total.Bytes += outcome.Bytes
			total.Links += outcome.Links
		}
	}
	return total
}

// publication is one visit to the destination.
type publication struct {
	snapshot.Remote
	sharer     *Sharer
	setup      *git.Setup
	cache      git.Repo
	redactor   *redact.Redactor
	recipients []age.Recipient
}

func (s *Sharer) newPublication() (p *publication, err error) {
	p = &publication{sharer: s}
	if p.recipients, err = snapshot.ParseRecipients(s.Terms().Recipients); err != nil {
		return nil, err
	}
	p.redactor, err = redact.New(s.settings["exclude"])
	return p, err
}

func (s *Sharer) connectedPublication() (*publication, error) {
	p, err := s.newPublication()
	if err != nil {
		return nil, err
	}
	return p, p.connect()
}

// connect finds the destination.
func (p *publication) connect() (err error) {
	p.Remote, p.setup, err = p.sharer.destination()
	return err
}

// tips fetches the trees' snapshots, and notes in each outcome which of its links are new.
func (p *publication) tips(ctx context.Context, outcomes []*Outcome) (map[string]snapshot.Tip, error) {
	var ids, linkRefspecs []string
	for _, outcome := range outcomes {
		ids = append(ids, outcome.ids()...)
		if len(outcome.links()) > 0 {
			linkRefspecs = append(linkRefspecs, p.LinkRefspec("*/"+outcome.Root.ID))
		}
	}

	tips, err := p.Fetch(ctx, p.cache, ids, linkRefspecs...)
	if err != nil || len(linkRefspecs) == 0 {
		return tips, err
	}

	published, err := snapshot.FetchedLinks(ctx, p.cache)
	for _, outcome := range outcomes {
		outcome.newLinks = slices.DeleteFunc(outcome.links(), func(l snapshot.Link) bool { return published[l] })
	}
	return tips, err
}

// extend passes emit the files that bring the snapshot at t up to date, and returns the new manifest.
func (p *publication) extend(ctx context.Context, outcome *Outcome, t snapshot.Tip, emit snapshot.EmitFunc) (*snapshot.Manifest, error) {
	m := t.Manifest
	if p.sharer.isWithdrawn(outcome.Root.ID) {
		m, t.Err = &snapshot.Manifest{Root: outcome.Root.ID, Forgotten: true}, nil
	}

	switch {
	case t.Err != nil:
		return nil, fmt.Errorf("%w: the snapshot on %s is refused: %w", snapshot.ErrUnfit, p, t.Err)
	case m == nil:
		m = &snapshot.Manifest{Version: snapshot.FormatVersion, Root: outcome.Root.ID}
	case m.Forgotten:
		outcome.Forgotten = true
		outcome.Added = snapshot.Added{}
		outcome.newLinks = nil
		return m, nil
	case m.Root != outcome.Root.ID:
		return nil, fmt.Errorf("%w: on %s it is a subagent of %s", snapshot.ErrUnfit, p, m.Root)
	case m.Encrypted && len(p.recipients) == 0:
		err := fmt.Errorf("the snapshot on %s is encrypted, and no recipient is set here", p)
		return nil, hint.Wrap(err, "run 'provenance share enable --recipient KEY'")
	}
	m.Encrypted = len(p.recipients) > 0

	scope, err := p.scopeOf(ctx, outcome.Candidate)
	if err != nil {
		return nil, err
	}
	e := snapshot.Extension{
		Store: p.sharer.Store, Redactor: p.redactor.Within(scope), Manifest: m,
		Until: outcome.until*1000 + 999, Emit: emit,
	}
	if e.Coverage, err = p.coverageOf(ctx, outcome.Candidate); err != nil {
		return nil, err
	}
	err = e.Run(ctx, outcome.aliases)

	outcome.Leaks = e.Leaks
	outcome.Added = e.Added
	outcome.Links = len(outcome.newLinks)
	outcome.Unread = e.Unread
	return m, err
}

func newOutcomes(candidates []Candidate) []*Outcome {
	outcomes := make([]*Outcome, len(candidates))
	for i, candidate := range candidates {
		outcomes[i] = &Outcome{Candidate: candidate, newLinks: candidate.links()}
	}
	return outcomes
}

// readTips is tips for a caller that will send nothing.
func (p *publication) readTips(ctx context.Context, outcomes []*Outcome) (tips map[string]snapshot.Tip, err error) {
	if len(outcomes) == 0 {
		return nil, nil
	}
	err = p.withCache(ctx, func() (suspect bool, err error) {
		tips, err = p.tips(ctx, outcomes)
		for _, t := range tips {
			suspect = suspect || t.Err != nil
		}
		return suspect, err
	})
	return tips, err
}

// Preview passes show the text of each file that Publish would send, before any encryption.
// While sharing is off it asks no remote, and takes everything for new.
func (s *Sharer) Preview(
	ctx context.Context, candidates []Candidate, show func(text []byte) error,
) ([]*Outcome, error) {
	p, err := s.newPublication()
	if err != nil {
		return nil, err
	}

	outcomes := newOutcomes(candidates)
	var tips map[string]snapshot.Tip
	if s.Enabled() {
		if err := p.connect(); err != nil {
			return nil, err
		}
		if tips, err = p.readTips(ctx, outcomes); err != nil {
			return nil, err
		}
	}

	for _, outcome := range outcomes {
		if err := p.preview(ctx, outcome, tips[outcome.Root.ID], show); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// preview returns only the error of show. The tree's own is in outcome.
func (p *publication) preview(ctx context.Context, outcome *Outcome, t snapshot.Tip, show func([]byte) error) (err error) {
	_, outcome.Err = p.extend(ctx, outcome, t, func(_ string, text []byte) error {
		err = show(text)
		return err
	})
	if outcome.Err != nil {
		return err
	}

	for _, link := range outcome.newLinks {
		if err := show(fmt.Appendf(nil, "{\"link\":%q}\n", link.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (p *publication) coverageOf(ctx context.Context, tree Candidate) (all []snapshot.Coverage, err error) {
	commits, err := p.sharer.repo.CommitsByName(ctx, tree.commits())
	for _, m := range tree.mentions {
		if commit, isHere := commits[m.commit]; isHere {
			all = append(all, snapshot.Coverage{Author: commit.AuthorTime.Unix(), Made: m.second})
		}
	}
	return all, err
}

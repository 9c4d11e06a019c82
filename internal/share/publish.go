package share

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"filippo.io/age"

	"provenance/internal/git"
	"provenance/internal/hint"
	"provenance/internal/redact"
)

// Outcome is what became of a tree, or what would.
type Outcome struct {
	Want
	Added
	// Forgotten is true when a tombstone stands in its place.
	Forgotten bool
	// Err says why nothing was published, and Unread why some of a transcript was not.
	Err, Unread error
}

// Total adds up the outcomes that did not fail.
func Total(outcomes []*Outcome) (total Added) {
	for _, outcome := range outcomes {
		if outcome.Err == nil {
			total = Added{total.Sessions + outcome.Sessions, total.Events + outcome.Events, total.Bytes + outcome.Bytes}
		}
	}
	return total
}

// publication is one visit to the destination.
type publication struct {
	shelf
	sharer     *Sharer
	cache      git.Repo
	redactor   *redact.Redactor
	recipients []age.Recipient
}

func (s *Sharer) newPublication() (p *publication, err error) {
	p = &publication{sharer: s}
	if p.recipients, err = parseRecipients(s.Terms().Recipients); err != nil {
		return nil, err
	}
	p.redactor, err = redact.New(s.settings["exclude"])
	return p, err
}

// maxCacheFiles keeps the cache small and quick, with no need for git gc: past it, it starts afresh.
const maxCacheFiles = 300

func (s *Sharer) cacheDir() string { return filepath.Join(s.stateDir(), "cache.git") }

// connect opens the git directory that remembers what is published, so that it need not be fetched again.
func (p *publication) connect() (err error) {
	var setup *git.Setup
	if p.shelf, setup, err = p.sharer.destination(); err != nil {
		return err
	}
	dir := p.sharer.cacheDir()
	if packs, _ := os.ReadDir(filepath.Join(dir, "objects", "pack")); len(packs) > maxCacheFiles {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	p.cache, err = setup.Side(dir)
	return err
}

func (p *publication) tips(ctx context.Context, outcomes []*Outcome) (map[string]tip, error) {
	var ids []string
	for _, outcome := range outcomes {
		ids = append(ids, outcome.ids()...)
	}
	if len(ids) == 0 {
		return nil, nil
	}
	tips, err := p.fetch(ctx, p.cache, ids)
	if git.ExitCode(err) > 0 {
		// The fault may be the cache's, as a lock that a crash left, and then no push would ever get through.
		_ = os.RemoveAll(p.sharer.cacheDir())
	}
	return tips, err
}

// extend passes emit the files that bring the snapshot at t up to the outcome's Want, and returns the new manifest.
func (p *publication) extend(ctx context.Context, outcome *Outcome, t tip, emit func(name string, text []byte) error) (*manifest, error) {
	m := t.manifest
	switch {
	case t.err != nil:
		return nil, fmt.Errorf("%w: the snapshot on %s is refused: %w", errUnfit, p, t.err)
	case m == nil:
		m = &manifest{Version: formatVersion, Root: outcome.Root.ID}
	case m.Forgotten:
		outcome.Added, outcome.Forgotten = Added{}, true
		return m, nil
	case m.Root != outcome.Root.ID:
		return nil, fmt.Errorf("%w: on %s it is a subagent of %s", errUnfit, p, m.Root)
	case m.Encrypted && len(p.recipients) == 0:
		return nil, hint.Wrap(fmt.Errorf("the snapshot on %s is encrypted, and no recipient is set here", p), "run 'provenance share enable --recipient KEY'")
	}
	m.Encrypted = len(p.recipients) > 0
	e := extension{store: p.sharer.Store, redactor: p.redactor, manifest: m, until: outcome.until*1000 + 999, emit: emit}
	err := e.run(ctx, outcome.aliases)
	outcome.Added, outcome.Unread = e.added, e.unread
	return m, err
}

func newOutcomes(wants []Want) []*Outcome {
	outcomes := make([]*Outcome, len(wants))
	for i, want := range wants {
		outcomes[i] = &Outcome{Want: want}
	}
	return outcomes
}

// Preview passes show the text of each file that Publish would send, before any encryption.
// While sharing is off it asks no remote, and takes everything for new.
func (s *Sharer) Preview(ctx context.Context, wants []Want, show func(text []byte) error) ([]*Outcome, error) {
	outcomes := newOutcomes(wants)
	p, err := s.newPublication()
	var tips map[string]tip
	if err == nil && s.Enabled() {
		if err = p.connect(); err == nil {
			tips, err = p.tips(ctx, outcomes)
		}
	}
	for i := 0; i < len(outcomes) && err == nil; i++ {
		_, outcomes[i].Err = p.extend(ctx, outcomes[i], tips[wants[i].Root.ID], func(_ string, text []byte) error {
			err = show(text)
			return err
		})
	}
	return outcomes, err
}

// Publish sends what is new of each tree. One tree's failure does not stop the others.
func (s *Sharer) Publish(ctx context.Context, wants []Want) ([]*Outcome, error) {
	p, err := s.newPublication()
	if err == nil {
		err = p.connect()
	}
	if err != nil {
		return nil, err
	}
	return p.publish(ctx, wants)
}

const (
	// maxRounds is ample, since of several machines that race one wins each round.
	maxRounds = 30
	// maxRefusals is how often a ref that nobody else moves is tried. It may have been locked.
	maxRefusals = 3
)

func (p *publication) publish(ctx context.Context, wants []Want) ([]*Outcome, error) {
	outcomes := newOutcomes(wants)
	drafts := map[*Outcome]*draft{}
	for round, pending := 1, outcomes; len(pending) > 0; round++ {
		tips, err := p.tips(ctx, pending)
		if err != nil {
			return nil, err
		}
		var updates []git.Update
		var sent []*Outcome
		for _, outcome := range pending {
			t := tips[outcome.Root.ID]
			if drafts[outcome] == nil || drafts[outcome].Old != t.commit {
				drafts[outcome], outcome.Err = p.write(ctx, outcome, t, tips)
			}
			if d := drafts[outcome]; d != nil && d.New != d.Old {
				updates, sent = append(updates, d.Update), append(sent, outcome)
			}
		}
		refused, err := p.push(ctx, updates)
		if err != nil {
			return nil, err
		}
		pending = nil
		for _, outcome := range sent {
			d := drafts[outcome]
			if outcome.Err = refused[d.Ref]; outcome.Err == nil {
				continue
			}
			if d.refusals++; d.refusals < maxRefusals && round < maxRounds {
				pending = append(pending, outcome)
			}
		}
		if len(pending) > 0 {
			time.Sleep(rand.N(100 * time.Millisecond))
		}
	}
	return outcomes, p.finish(ctx, outcomes, drafts)
}

// draft is a commit that is ready to be pushed.
type draft struct {
	git.Update
	refusals int
	// aliases says of each whether its ref is yet to be made.
	aliases map[string]bool
}

func (p *publication) write(ctx context.Context, outcome *Outcome, t tip, tips map[string]tip) (*draft, error) {
	commit := p.cache.Draft(t.commit, snapshotSubject)
	defer commit.Discard()
	m, err := p.extend(ctx, outcome, t, func(name string, text []byte) (err error) {
		if name != manifestName {
			if text, err = encrypt(text, p.recipients); err != nil {
				return err
			}
		}
		return commit.Add(ctx, name, text)
	})
	if err != nil || m.Forgotten {
		return nil, err
	}
	d := &draft{Update: git.Update{Ref: p.prefix + m.Root, Old: t.commit}, aliases: map[string]bool{}}
	if d.New, err = commit.Finish(ctx); err != nil {
		return nil, err
	}
	for _, alias := range m.Aliases {
		if at, asked := tips[alias]; asked && at.commit != d.New || !asked && d.New != d.Old {
			d.aliases[alias] = asked && at.commit == ""
		}
	}
	return d, nil
}

// finish moves the aliases, only now that their roots are accepted: none may outrun a tombstone.
func (p *publication) finish(ctx context.Context, outcomes []*Outcome, drafts map[*Outcome]*draft) error {
	var updates []git.Update
	awaiting := map[string]*Outcome{}
	for outcome, d := range drafts {
		if outcome.Err != nil || d == nil {
			continue
		}
		for alias, isNew := range d.aliases {
			// Without Old it only moves forward. If it cannot, another machine has taken it further.
			if updates = append(updates, git.Update{Ref: p.prefix + alias, New: d.New}); isNew {
				awaiting[p.prefix+alias] = outcome
			}
		}
	}
	refused, err := p.push(ctx, updates)
	if err != nil {
		return err
	}
	for ref, outcome := range awaiting {
		outcome.Err = errors.Join(outcome.Err, refused[ref])
	}
	for _, outcome := range outcomes {
		if outcome.Err == nil || errors.Is(outcome.Err, errUnfit) {
			p.sharer.dequeue(outcome.Want)
		}
	}
	return nil
}

func (p *publication) push(ctx context.Context, updates []git.Update) (map[string]error, error) {
	return p.shelf.push(ctx, p.cache, updates)
}

package publish

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"provenance/internal/git"
	"provenance/internal/share/snapshot"
)

// Publish sends what is new of each tree, at a person's request. One tree's failure does not stop the others.
func (s *Sharer) Publish(ctx context.Context, candidates []Candidate) ([]*Outcome, error) {
	p, err := s.connectedPublication()
	if err != nil {
		return nil, err
	}
	defer s.Store.HoldEvents(maxHeldBytes)()

	candidates = slices.Clone(candidates)
	for i := range candidates {
		candidates[i].isRequested = true
	}
	return p.publish(ctx, candidates)
}

const (
	// maxRounds is ample, since of several machines that race one wins each round.
	maxRounds = 30
	// maxRefusals is how often a ref that nobody else moves is tried. It may have been locked.
	maxRefusals = 3
)

func (p *publication) publish(ctx context.Context, candidates []Candidate) ([]*Outcome, error) {
	outcomes := newOutcomes(candidates)
	if len(outcomes) == 0 {
		return nil, nil
	}

	// The remote is asked who may read it while the snapshots are made.
	checkReaders := sync.OnceValue(func() error { return p.sharer.checkReaders(ctx) })
	if p.sharer.IsPaused() {
		return nil, checkReaders()
	}
	go checkReaders()    //nolint:errcheck // it is called again before each push
	defer checkReaders() //nolint:errcheck // this only waits for it to clean up

	unsent := slices.Clone(outcomes)
	err := p.withCache(ctx, func() (suspect bool, err error) {
		err = p.send(ctx, unsent, checkReaders)
		if err == nil {
			unsent = slices.DeleteFunc(unsent, func(outcome *Outcome) bool { return outcome.Err == nil })
		}
		return len(unsent) > 0, err
	})

	// Every push that runs out of time would otherwise leave another large draft in the cache.
	if slices.ContainsFunc(unsent, func(outcome *Outcome) bool { return outcome.Bytes > snapshot.BatchTarget }) {
		p.dropCache()
	}
	if err != nil {
		return nil, err
	}

	for _, outcome := range outcomes {
		switch {
		case outcome.Err == nil && outcome.Unread != nil:
			p.sharer.giveUpIfOld(outcome.ids())
		case outcome.Err == nil || errors.Is(outcome.Err, snapshot.ErrUnfit):
			p.sharer.dequeue(outcome.Candidate)
		}
		if outcome.Err == nil {
			p.sharer.markPublished(outcome.Candidate)
		}
	}
	return outcomes, nil
}

// send pushes the trees' snapshots in rounds, since another machine may move a ref between our fetch and our push.
func (p *publication) send(ctx context.Context, outcomes []*Outcome, checkReaders func() error) error {
	drafts := map[*Outcome]*draft{}

	pending := outcomes
	for round := 1; len(pending) > 0 && round <= maxRounds; round++ {
		if round > 1 {
			time.Sleep(rand.N(100 * time.Millisecond)) // so that racing machines fall out of step
		}

		var err error
		if pending, err = p.sendRound(ctx, pending, drafts, checkReaders); err != nil {
			return err
		}
	}

	return p.pointAtRoots(ctx, drafts)
}

// sendRound fetches, brings drafts up to date and pushes them. It returns the trees that are worth another try.
func (p *publication) sendRound(
	ctx context.Context, outcomes []*Outcome, drafts map[*Outcome]*draft, checkReaders func() error,
) (again []*Outcome, err error) {
	tips, err := p.tips(ctx, outcomes)
	if err != nil {
		return nil, err
	}

	var updates []git.Update
	var sent []*Outcome
	for _, outcome := range outcomes {
		t := tips[outcome.Root.ID]
		if isStale := drafts[outcome] == nil || drafts[outcome].Old != t.Commit; isStale {
			drafts[outcome], outcome.Err = p.write(ctx, outcome, t, tips)
		}
		if d := drafts[outcome]; d != nil && d.addsSomething() {
			updates = append(updates, d.Update)
			sent = append(sent, outcome)
		}
	}

	if err := checkReaders(); err != nil {
		return nil, err
	}
	refused, err := p.Push(ctx, p.cache, updates)
	if err != nil {
		return nil, err
	}

	for _, outcome := range sent {
		d := drafts[outcome]
		outcome.Err = refused[d.Ref]
		if outcome.Err == nil {
			continue
		}

		d.refusals++
		if d.refusals < maxRefusals {
			again = append(again, outcome)
		}
	}
	return again, nil
}

// draft is a commit that is ready to be pushed.
type draft struct {
	git.Update
	refusals int
	// aliases are those that must follow. It says of each whether its ref is yet to be made.
	aliases map[string]bool
}

func (d *draft) addsSomething() bool { return d.New != d.Old }

// write commits what is new of a tree on top of t.
func (p *publication) write(ctx context.Context, outcome *Outcome, t snapshot.Tip, tips map[string]snapshot.Tip) (*draft, error) {
	if tombstone, err := p.keepWithdrawn(ctx, outcome, t); outcome.Forgotten {
		return tombstone, err
	}
	if err := p.checkStillThere(outcome, t); err != nil {
		return nil, err
	}

	commit := p.cache.Draft(t.Commit, snapshot.SnapshotSubject)
	defer commit.Discard()

	m, err := p.extend(ctx, outcome, t, func(name string, text []byte) (err error) {
		if name != snapshot.ManifestName {
			if text, err = snapshot.Encrypt(text, p.recipients); err != nil {
				return err
			}
		}
		return commit.Add(ctx, name, text)
	})
	if err != nil {
		return nil, err
	}

	d := &draft{Update: git.Update{Ref: p.Prefix + m.Root, Old: t.Commit}, aliases: map[string]bool{}}
	if d.New, err = commit.Finish(ctx); err == nil && len(outcome.Leaks) > 0 {
		d.New, err = p.withoutHistory(ctx, d.New, m)
	}
	if err != nil {
		return nil, err
	}

	for _, alias := range m.Aliases {
		aliasTip, wasFetched := tips[alias]
		switch {
		case wasFetched && aliasTip.Commit != d.New:
			d.aliases[alias] = aliasTip.Commit == ""
		case !wasFetched && d.addsSomething():
			d.aliases[alias] = false
		}
	}
	return d, nil
}

// pointAtRoots pushes aliases and links. It comes only after the roots are accepted: none may outrun a tombstone.
func (p *publication) pointAtRoots(ctx context.Context, drafts map[*Outcome]*draft) error {
	linkTarget := sync.OnceValues(func() (string, error) { return snapshot.WriteLinkTarget(ctx, p.cache) })

	var updates []git.Update
	// created has the refs without which a reader would not find the tree.
	created := map[string]*Outcome{}
	for outcome, d := range drafts {
		if outcome.Err != nil || d == nil {
			continue
		}

		if len(outcome.Leaks) > 0 && len(d.aliases) > 0 {
			outcome.Err = p.replaceAliases(ctx, d)
		}
		for alias, isNew := range d.aliases {
			// Without Old it only moves forward. If it cannot, another machine has taken it further.
			updates = append(updates, git.Update{Ref: p.Prefix + alias, New: d.New})
			if isNew {
				created[p.Prefix+alias] = outcome
			}
		}

		for _, link := range outcome.newLinks {
			target, err := linkTarget()
			if err != nil {
				return err
			}
			updates = append(updates, git.Update{Ref: p.Prefix + link.Name(), New: target})
			created[p.Prefix+link.Name()] = outcome
		}
	}

	refused, err := p.Push(ctx, p.cache, updates)
	if err != nil {
		return err
	}
	for ref, outcome := range created {
		outcome.Err = errors.Join(outcome.Err, refused[ref])
	}
	return nil
}

package attribution

import (
	"maps"
	"slices"
	"sync"

	"provenance/internal/git"
	"provenance/internal/trace/identity"
	"provenance/sessionstore"
)

// trust says whether a directory in which a session made edits is a checkout of this repository.
type trust int

const (
	distrusted trust = iota
	ifItFits
	trusted
)

// trustIn judges the directory top, below which an edit has a path of the repository.
func (a *Attributor) trustIn(q *Question, edit *pooledEdit, top, file string) trust {
	m := edit.member
	relation := identity.Unknown
	if m.isLocal {
		relation = a.repository.RelationOfTop(top, file)
	}
	ranThere := identity.Contains(top, m.directory)

	switch {
	case relation == identity.Ours:
		return trusted
	case q.isLinked(m.RootID) || slices.Contains(q.Published, m.RootID):
		// The commit's own word counts for more than a path, as when it came here as a patch.
		if ranThere && (relation == identity.Unknown || a.repository.CheckoutOf(m.directory) == top) {
			return trusted
		}
	case relation == identity.Unknown:
		relation = a.relationByTranscript(m, top)
	}

	return [...]trust{identity.Unrelated: distrusted, identity.Unknown: ifItFits, identity.Ours: trusted}[relation]
}

// RelationOf says whether a session of this machine worked in the repository while it was in a directory.
func (a *Attributor) RelationOf(session *sessionstore.Session, dir string) identity.Relation {
	relation := a.repository.RelationOf(dir)
	if m := a.pool.find(session.RootID, session.ID); relation == identity.Unknown && m != nil {
		return a.relationByTranscript(m, a.repository.Resolve(dir)[0])
	}
	return relation
}

// relationByTranscript judges a directory that is not on this machine by what a session says of it.
func (a *Attributor) relationByTranscript(m *member, top string) identity.Relation {
	type question struct {
		member *member
		top    string
	}

	decide := sync.OnceValue(func() identity.Relation {
		ranThere := identity.Contains(top, m.directory)
		switch {
		case a.madeOurCommit(m, top):
			return identity.Ours
		case a.repository.RelationOf(m.directory) == identity.Unrelated:
			return identity.Unrelated
		case !ranThere:
			return identity.Unknown
		}
		return a.relationByHeader(m)
	})
	first, _ := a.verdicts.LoadOrStore(question{m, top}, decide)
	return first.(func() identity.Relation)()
}

// relationByHeader goes by the commit and the remote that some agents note at a session's start.
func (a *Attributor) relationByHeader(m *member) identity.Relation {
	// A whole id would make a partial clone ask its remote.
	if start := m.Metadata.Commit; git.IsWholeID(start) && len(a.commitsNamed([]string{start[:20]})) > 0 {
		return identity.Ours
	}
	return a.repository.RelationOfRemote(m.Metadata.Remote)
}

// madeOurCommit reports whether git, in a directory, told a session of a commit that this repository has.
func (a *Attributor) madeOurCommit(m *member, top string) bool {
	subjects := map[string]string{}
	for _, call := range m.Commits {
		if identity.Contains(top, a.repository.Resolve(call.Directory)[0]) {
			for _, announced := range call.Announced {
				subjects[announced.Hash] = announced.Subject
			}
		}
	}

	// A short hash alone may be that of another commit.
	for hash, commit := range a.commitsNamed(slices.Collect(maps.Keys(subjects))) {
		if commit.Subject == subjects[hash] {
			return true
		}
	}
	return false
}

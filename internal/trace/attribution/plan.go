package attribution

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"provenance/internal/trace/identity"
)

// plan has all that the attribution of a change depends on, beside the change itself.
type plan struct {
	*Question
	// edits has, for each file of the change, the edits that can have gone into it. They are oldest first.
	edits [][]plannedEdit
}

// plannedEdit is an edit that is taken for one of a file.
type plannedEdit struct {
	*pooledEdit
	// top is the directory that is then the top of its checkout.
	top    string
	trust  trust
	timing timing
	// isInWorktree is true if the change is not committed, and the edit was made to those very files.
	isInWorktree bool
}

// plan needs only the files' names.
func (a *Attributor) plan(q *Question, files []File) plan {
	p := plan{Question: q, edits: make([][]plannedEdit, len(files))}
	patterns := a.patternsFor(q)
	for i, file := range files {
		edits := append(a.editsAt(q, file.Path, patterns), a.editsMovedTo(q, file.Path)...)
		if file.From != "" {
			edits = slices.Concat(edits, a.editsAt(q, file.From, patterns), a.editsMovedTo(q, file.From))
		}

		slices.SortFunc(edits, func(x, y plannedEdit) int {
			return cmp.Or(x.Compare(y.Step), cmp.Compare(x.Session.Time.Created, y.Session.Time.Created),
				cmp.Compare(x.Session.ID, y.Session.ID), cmp.Compare(x.index, y.index), cmp.Compare(y.trust, x.trust))
		})
		edits = slices.CompactFunc(edits, func(x, y plannedEdit) bool { return x.EditOutline == y.EditOutline })

		// Work that is not committed lies in one worktree, whatever another has done to its own copy of the file.
		if slices.ContainsFunc(edits, func(edit plannedEdit) bool { return edit.isInWorktree }) {
			edits = slices.DeleteFunc(edits, func(edit plannedEdit) bool { return !edit.isInWorktree })
		}
		p.edits[i] = edits
	}
	return p
}

// judge takes an edit for one of a file in the checkout at top. It reports whether the edit can then count.
func (a *Attributor) judge(q *Question, edit *pooledEdit, top, file string) (planned plannedEdit, counts bool) {
	planned = plannedEdit{pooledEdit: edit, top: top, timing: q.timingOf(edit), isInWorktree: q.Diff != nil && top == a.Worktree()}
	if planned.timing != never {
		planned.trust = a.trustIn(q, edit, top, file)
	}
	return planned, planned.trust != distrusted
}

// editsAt returns the edits that were made at a file's path, or by a pattern that matches it.
func (a *Attributor) editsAt(q *Question, file string, patterns []*pattern) (edits []plannedEdit) {
	add := func(edit *pooledEdit, top string) {
		if planned, counts := a.judge(q, edit, top, file); counts {
			edits = append(edits, planned)
		}
	}

	reach := q.Reach()
	for _, named := range a.pool.byName[nameOf(file)] {
		if !reach.Follows(named.member.Time) && !q.isLinked(named.member.RootID) {
			continue
		}
		for _, edit := range named.edits {
			if top, isThatFile := a.repository.TopFor(edit.path, file); isThatFile {
				add(edit, top)
			}
		}
	}
	for _, pattern := range patterns {
		if pattern.matches(pattern.top + "/" + file) {
			add(pattern.pooledEdit, pattern.top)
		}
	}
	return edits
}

// editsMovedTo returns the edits that were made to a file before a session moved it to its path.
func (a *Attributor) editsMovedTo(q *Question, file string) (edits []plannedEdit) {
	for move, rest := range a.movesOnto(file) {
		for _, target := range move.targets() {
			top, isThatFile := a.repository.TopFor(target+rest, file)
			if !isThatFile {
				continue
			}
			if planned, counts := a.judge(q, move, top, file); counts {
				edits = append(edits, a.editsBefore(q, planned, move.path+rest, maxMoves)...)
			}
		}
	}
	return edits
}

// patternsFor returns the edits of patterns that are in time for a change.
func (a *Attributor) patternsFor(q *Question) (patterns []*pattern) {
	for _, pattern := range a.pool.patterns {
		if q.timingOf(pattern.pooledEdit) != never {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// movesOnto yields the moves that may have put a file, or a directory above it, in its place.
// Each comes with the part of the file's path that lies below what was moved.
func (a *Attributor) movesOnto(file string) iter.Seq2[*pooledEdit, string] {
	return func(yield func(*pooledEdit, string) bool) {
		for moved := file; moved != path.Dir(moved); moved = path.Dir(moved) {
			for _, move := range a.pool.moves[nameOf(moved)] {
				if !yield(move, file[len(moved):]) {
					return
				}
			}
		}
	}
}

// targets returns where a move may have put its file or directory: mv renames it, or puts it into a directory that exists.
func (e *pooledEdit) targets() []string { return []string{e.to, path.Join(e.to, path.Base(e.path))} }

// maxMoves bounds how many moves one file is followed through.
const maxMoves = 4

// editsBefore returns the edits that were made at a path before a move took the file away from there.
func (a *Attributor) editsBefore(q *Question, move plannedEdit, earlier string, movesLeft int) (edits []plannedEdit) {
	inherit := func(edit *pooledEdit) (plannedEdit, bool) {
		planned := move
		planned.pooledEdit, planned.timing = edit, q.timingOf(edit)
		return planned, planned.timing != never && edit != move.pooledEdit && edit.Compare(move.Step) <= 0
	}

	for _, named := range a.pool.byName[nameOf(earlier)] {
		for _, edit := range named.edits {
			if planned, counts := inherit(edit); counts && edit.path == earlier {
				edits = append(edits, planned)
			}
		}
	}
	for previous, rest := range a.movesOnto(earlier) {
		isOntoIt := slices.Contains(previous.targets(), strings.TrimSuffix(earlier, rest))
		if planned, counts := inherit(previous); counts && isOntoIt && movesLeft > 1 {
			edits = append(edits, a.editsBefore(q, planned, previous.path+rest, movesLeft-1)...)
		}
	}
	return edits
}

// workplace is a directory in which a tree made edits.
type workplace struct{ rootID, top string }

func (e plannedEdit) workplace() workplace { return workplace{e.Session.RootID, e.top} }

// unproven returns the workplaces whose edits have to fit, in a fixed order.
func (p plan) unproven() (places []workplace) {
	for _, edits := range p.edits {
		for _, edit := range edits {
			if edit.trust == ifItFits && !slices.Contains(places, edit.workplace()) {
				places = append(places, edit.workplace())
			}
		}
	}
	return places
}

// editsIn returns all that a tree edited in a workplace before the change, oldest first.
func (a *Attributor) editsIn(q *Question, place workplace) (edits []*pooledEdit) {
	for _, m := range a.pool.trees[place.rootID] {
		for _, edit := range m.edits {
			if identity.Contains(place.top, edit.path) && q.Follows(m.Time) && edit.Time >= q.Earliest() && q.timingOf(edit) != never {
				edits = append(edits, edit)
			}
		}
	}

	slices.SortStableFunc(edits, func(x, y *pooledEdit) int {
		return cmp.Or(x.Compare(y.Step), cmp.Compare(x.Session.ID, y.Session.ID))
	})
	return edits
}

// keyOf returns the digest of a plan.
func (a *Attributor) keyOf(p plan) int64 {
	record := fmt.Appendln(nil, p.First.Unix(), slices.Sorted(maps.Keys(p.Linked)))
	for _, edits := range p.edits {
		for _, edit := range edits {
			record = append(binary.BigEndian.AppendUint64(record, edit.digest), byte(edit.trust), byte(edit.timing))
		}
		record = append(record, '\n')
	}
	for _, place := range p.unproven() {
		record = append(record, place.top...)
		for _, edit := range a.editsIn(p.Question, place) {
			record = binary.BigEndian.AppendUint64(record, edit.digest)
		}
	}
	return int64(digestOf(record))
}

func digestOf(record []byte) uint64 {
	digest := fnv.New64a()
	digest.Write(record)
	return digest.Sum64()
}

package rank

import (
	"maps"
	"math"
	"path"
	"slices"
	"strings"
)

// How sure a call is.
const (
	perBranch      = 0.85 // for each branch that it lies in
	otherDirectory = 0.7  // if it leads to code that has tests of its own, which the log does not blame
	ambiguity      = 0.3  // the power of the number of units that its name could mean
	maxMeanings    = 60   // from here on a name says nothing
)

// A program is the sources, with the calls between their units as far as names show them.
type program struct {
	sources map[string]*source
	units   []*unit
	byName  map[string][]*unit

	// unitsWith lists, by word, the units outside the tests that have it. codeUnits counts all of those units.
	unitsWith map[string][]*unit
	codeUnits int
	// copies has the one copy of each word.
	copies map[string]string
}

type call struct {
	to *unit
	// certainty is below 1 when the name could mean several units.
	certainty float64
}

func newProgram(contents map[string]string) *program {
	p := &program{
		sources:   map[string]*source{},
		byName:    map[string][]*unit{},
		unitsWith: map[string][]*unit{},
		copies:    map[string]string{},
	}
	for _, file := range slices.Sorted(maps.Keys(contents)) {
		p.add(outline(file, contents[file]))
	}

	for _, u := range p.units {
		// In Go, what a file has before its first definition is only imports.
		runsAtTopLevel := u.inTests && !u.source.isGo
		if u.kind != fileKind || runsAtTopLevel {
			for _, use := range u.uses {
				certainty := math.Pow(perBranch, float64(use.depth))
				u.calls = append(u.calls, p.callsOf(u, use.identifier, certainty)...)
			}
		}

		if u.isMethod() && u.owner == nil {
			p.findOwner(u)
		}
	}
	return p
}

func (p *program) add(s *source) {
	p.sources[s.path] = s
	for _, u := range s.units {
		for i, word := range u.words {
			u.words[i] = p.intern(word)
		}

		u.index = len(p.units)
		p.units = append(p.units, u)
		if u.kind != fileKind && !u.isCase {
			p.byName[u.name] = append(p.byName[u.name], u)
		}

		if !u.inTests {
			p.codeUnits++
			for _, word := range u.words {
				p.unitsWith[word] = append(p.unitsWith[word], u)
			}
		}
	}
}

// intern returns the one copy of a word that all units keep, which saves much memory.
func (p *program) intern(word string) string {
	if p.copies[word] == "" {
		p.copies[word] = word
	}
	return p.copies[word]
}

// findOwner looks for the type of a Go method, which may be in another file of the package.
func (p *program) findOwner(method *unit) {
	for _, named := range p.byName[method.receiver] {
		if named.kind == typeKind && named.source.directory == method.source.directory {
			method.owner = named
			named.members = append(named.members, method)
			return
		}
	}
}

func (u *unit) isMethod() bool { return u.receiver != "" }

// callsOf returns the units that a unit may mean by a name.
func (p *program) callsOf(from *unit, identifier string, certainty float64) []call {
	name, dotted := strings.CutPrefix(identifier, ".")
	name, isCalled := strings.CutSuffix(name, "(")
	if len(p.byName[name]) > maxMeanings {
		return nil
	}

	// Where every function is called with brackets, a name without them is a variable or a type.
	mayBeFunction := isCalled || !isTyped(from.source.path)
	var meant []*unit
	for _, to := range p.byName[name] {
		kindFits := mayBeFunction || to.kind != functionKind
		if to != from && kindFits && from.canSee(to, dotted) {
			meant = append(meant, to)
		}
	}

	// A bare name means the file's own unit, if it has one.
	isElsewhere := func(to *unit) bool { return to.source != from.source }
	hasOwn := name == from.name || slices.ContainsFunc(meant, func(to *unit) bool { return !isElsewhere(to) })
	if !dotted && hasOwn {
		meant = slices.DeleteFunc(meant, isElsewhere)
	}

	var calls []call
	for _, to := range meant {
		c := call{to, certainty * math.Pow(float64(len(meant)), -ambiguity)}
		if !from.inTests && to.source.directory != from.source.directory {
			c.certainty *= otherDirectory
		}
		calls = append(calls, c)
	}
	return calls
}

// canSee reports whether a unit could name another, after a dot or not. A Go file is taken to import
// the directories that its head mentions. In other languages, any file may import any other.
func (u *unit) canSee(other *unit, dotted bool) bool {
	here := u.source
	there := other.source
	switch {
	case here.isGo != there.isGo:
		return false
	case other.inTests && !u.inTests && !other.isMethod():
		return false
	case !here.isGo:
		return true
	case here.directory == there.directory:
		// Only an external test names its own package.
		mayNamePackage := dotted && u.inTests
		return dotted == other.isMethod() || mayNamePackage
	}

	packageName := wordRoot(strings.ToLower(path.Base(there.directory)))
	_, isMentioned := slices.BinarySearch(here.whole.words, packageName)
	mayBeImported := isMentioned || there.directory == "."
	return dotted && !other.inTests && mayBeImported
}

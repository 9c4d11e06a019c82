package rank

import (
	"maps"
	"math"
	"path"
	"slices"
	"strings"
)

// A program is the sources, with the calls between their units as far as names show them.
type program struct {
	sources map[string]*source
	units   []*unit
	byName  map[string][]*unit
	rarity  rarity
}

type call struct {
	to *unit
	// certainty is below 1 when the name could mean several units.
	certainty float64
}

func newProgram(contents map[string]string) *program {
	p := &program{sources: map[string]*source{}, byName: map[string][]*unit{}}
	for _, file := range slices.Sorted(maps.Keys(contents)) {
		s := outline(file, contents[file])
		p.sources[file] = s
		for _, u := range s.units {
			u.index, p.units = len(p.units), append(p.units, u)
			if u != s.whole && !u.isCase {
				p.byName[u.name] = append(p.byName[u.name], u)
			}
		}
	}
	for _, u := range p.units {
		if u != u.source.whole {
			u.calls = p.callsOf(u, u.identifiers)
		}
		if u.isMethod() {
			for _, named := range p.byName[u.receiver] {
				if u.owner == nil && !named.isMethod() && path.Dir(named.source.path) == path.Dir(u.source.path) {
					u.owner, named.methods = named, append(named.methods, u)
				}
			}
		}
	}
	p.rarity = newRarity(p.units)
	return p
}

func (u *unit) isMethod() bool { return u.receiver != "" && u.receiver != u.name }

// maxMeanings is how many units may have a name before it says nothing.
const maxMeanings = 60

// callsOf returns the units that a unit may mean by some names.
func (p *program) callsOf(from *unit, identifiers []string) []call {
	var calls []call
	for _, identifier := range identifiers {
		name, dotted := strings.CutPrefix(identifier, ".")
		if len(p.byName[name]) > maxMeanings || name == from.name && !dotted {
			continue
		}
		meant := slices.DeleteFunc(slices.Clone(p.byName[name]), func(to *unit) bool { return to == from || !from.canSee(to, dotted) })
		if !dotted && slices.ContainsFunc(meant, func(to *unit) bool { return to.source == from.source }) {
			meant = slices.DeleteFunc(meant, func(to *unit) bool { return to.source != from.source })
		}
		for _, to := range meant {
			calls = append(calls, call{to, math.Pow(float64(len(meant)), -W.Ambiguity)})
		}
	}
	return calls
}

// canSee takes a file that mentions another's name or directory to import it.
func (u *unit) canSee(other *unit, dotted bool) bool {
	here, there := u.source, other.source
	if other.inTests && !u.inTests && !other.isMethod() {
		return false
	}
	isGo := strings.HasSuffix(here.path, ".go")
	if path.Dir(here.path) == path.Dir(there.path) {
		// Only an external test names its own package.
		return !isGo || dotted == other.isMethod() || dotted && u.inTests
	}
	imports := here.whole.words
	if isGo {
		return dotted && !other.inTests && (path.Dir(there.path) == "." || imports[strings.ToLower(path.Base(path.Dir(there.path)))])
	}
	return !strings.HasSuffix(there.path, ".go")
}

// A reach says, by index, how surely each unit runs when some others do.
type reach struct {
	sureness []float64
	callers  []*unit
}

// reachFrom follows calls, each making the next less sure. A method counts in full only if its type is reached too.
func (p *program) reachFrom(starts []call) reach {
	r := reach{make([]float64, len(p.units)), make([]*unit, len(p.units))}
	called := make([]float64, len(p.units))
	var queue []*unit
	raise := func(u, caller *unit, sureness float64) {
		if sureness > called[u.index] {
			called[u.index], r.callers[u.index] = sureness, caller
		}
		if sureness = called[u.index]; u.owner != nil && caller != nil {
			sureness *= max(W.Untyped, math.Pow(r.sureness[u.owner.index], W.Typed))
		}
		if sureness > max(r.sureness[u.index]*1.01, 0.002) {
			r.sureness[u.index], queue = sureness, append(queue, u)
		}
	}
	for _, start := range starts {
		raise(start.to, nil, start.certainty)
	}
	for len(queue) > 0 {
		u := queue[0]
		queue = queue[1:]
		for _, next := range u.calls {
			step := W.Decay
			if next.to.inTests {
				step = 0.99
			}
			raise(next.to, u, r.sureness[u.index]*next.certainty*step)
		}
		// A library may call a method that no line here names.
		for _, method := range u.methods {
			raise(method, u, r.sureness[u.index]*W.Implicit)
		}
	}
	return r
}

// source returns a file, which is empty if it was not read.
func (p *program) source(file string) *source { return p.sources[file] }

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
	withoutType    = 0.1  // if it is of a method whose type nothing reaches
	unnamedMethod  = 0.1  // of a method that no line names, but a library may call
)

// A program is the sources, with the calls between their units as far as names show them.
type program struct {
	sources map[string]*source
	units   []*unit
	byName  map[string][]*unit
	// unitsWith counts, by word, among the codeUnits that are outside the tests.
	unitsWith map[string]int
	codeUnits int
}

type call struct {
	to *unit
	// certainty is below 1 when the name could mean several units.
	certainty float64
}

func newProgram(contents map[string]string) *program {
	p := &program{sources: map[string]*source{}, byName: map[string][]*unit{}, unitsWith: map[string]int{}}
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
			for _, use := range u.uses {
				u.calls = append(u.calls, p.callsOf(u, use.identifier, math.Pow(perBranch, float64(use.depth)))...)
			}
		}
		if !u.inTests {
			p.codeUnits++
			for _, word := range u.words {
				p.unitsWith[word]++
			}
		}
		if u.isMethod() {
			for _, named := range p.byName[u.receiver] {
				if u.owner == nil && !named.isMethod() && path.Dir(named.source.path) == path.Dir(u.source.path) {
					u.owner, named.methods = named, append(named.methods, u)
				}
			}
		}
	}
	return p
}

func (u *unit) isMethod() bool { return u.receiver != "" && u.receiver != u.name }

// callsOf returns the units that a unit may mean by a name.
func (p *program) callsOf(from *unit, identifier string, certainty float64) []call {
	name, dotted := strings.CutPrefix(identifier, ".")
	if len(p.byName[name]) > maxMeanings || name == from.name && !dotted {
		return nil
	}
	meant := slices.DeleteFunc(slices.Clone(p.byName[name]), func(to *unit) bool { return to == from || !from.canSee(to, dotted) })
	if !dotted && slices.ContainsFunc(meant, func(to *unit) bool { return to.source == from.source }) {
		meant = slices.DeleteFunc(meant, func(to *unit) bool { return to.source != from.source })
	}
	var calls []call
	for _, to := range meant {
		c := call{to, certainty * math.Pow(float64(len(meant)), -ambiguity)}
		if !from.inTests && path.Dir(to.source.path) != path.Dir(from.source.path) {
			c.certainty *= otherDirectory
		}
		calls = append(calls, c)
	}
	return calls
}

// canSee takes a Go file whose head mentions a directory to import it. In other languages, any file may import any other.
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
	if isGo {
		_, imported := slices.BinarySearch(here.whole.words, strings.ToLower(path.Base(path.Dir(there.path))))
		return dotted && !other.inTests && (path.Dir(there.path) == "." || imported)
	}
	return !strings.HasSuffix(there.path, ".go")
}

// A reach says, by index, how surely each unit runs when some others do.
type reach struct {
	sureness []float64
	callers  []*unit
}

// reachFrom follows calls while they are surer than least. A method counts in full only if its type is reached too.
func (p *program) reachFrom(starts []call, least float64) reach {
	r := reach{make([]float64, len(p.units)), make([]*unit, len(p.units))}
	called, asType := make([]float64, len(p.units)), make([]float64, len(p.units))
	var queue []*unit
	raise := func(u, caller *unit, sureness float64) {
		if sureness > called[u.index] {
			called[u.index], r.callers[u.index] = sureness, caller
		}
		if sureness = called[u.index]; u.owner != nil && r.callers[u.index] != nil {
			sureness *= max(withoutType, asType[u.owner.index])
		}
		if sureness > max(r.sureness[u.index]*1.01, least) {
			r.sureness[u.index], queue = sureness, append(queue, u)
		}
	}
	for _, start := range starts {
		raise(start.to, nil, start.certainty)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		u := queue[0]
		sureness := r.sureness[u.index]
		for _, next := range u.calls {
			raise(next.to, u, sureness*next.certainty)
		}
		if len(u.methods) > 0 {
			asType[u.index] = math.Pow(sureness, 0.2)
		}
		for _, method := range u.methods {
			raise(method, u, sureness*unnamedMethod)
		}
	}
	return r
}

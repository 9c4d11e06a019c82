package rank

import (
	"math"
	"slices"
)

const (
	// withoutType is how sure a call of a method is, if nothing reaches its type.
	withoutType = 0.1
	// unnamedMethod is how surely a method runs that no line names, but a library may call.
	unnamedMethod = 0.1
	// innerUnit is the same for a function or class that is defined within a function.
	innerUnit = 0.8
)

// A reach says, by index, how surely each unit runs when some others do.
type reach struct {
	sureness []float64
	// callers has the unit from which each is reached most surely.
	callers []*unit
}

// reachFrom follows calls while they are surer than least. A method counts in full only if its type is reached too.
func (p *program) reachFrom(starts []call, least float64) reach {
	r := reach{make([]float64, len(p.units)), make([]*unit, len(p.units))}

	// called is the sureness before a method's type is allowed for, and asType is what that type allows.
	called := make([]float64, len(p.units))
	asType := make([]float64, len(p.units))

	var queue []*unit
	raise := func(u, caller *unit, sureness float64) {
		if sureness > called[u.index] {
			called[u.index] = sureness
			r.callers[u.index] = caller
		}

		sureness = called[u.index]
		caller = r.callers[u.index]
		isFromOutsideType := u.owner != nil && caller != nil && caller.owner != u.owner
		if isFromOutsideType {
			sureness *= max(withoutType, asType[u.owner.index])
		}

		// A gain of under 1% is not worth following the calls again.
		if sureness > max(r.sureness[u.index]*1.01, least) {
			r.sureness[u.index] = sureness
			queue = append(queue, u)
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

		if u.kind == typeKind {
			asType[u.index] = math.Pow(sureness, 0.2)
		}
		for _, member := range u.members {
			raise(member, u, sureness*u.surenessOfMember(member))
		}
	}
	return r
}

// surenessOfMember returns how surely a member runs, for no other reason than that u does.
func (u *unit) surenessOfMember(member *unit) float64 {
	if u.kind == typeKind && member.name != u.name {
		return unnamedMethod
	}
	return innerUnit
}

// walkFrom returns, by index, the time that a random walk along the calls spends in each unit.
// Unlike a reach, it thins out behind a function that calls many others.
func (p *program) walkFrom(starts []call) []float64 {
	const (
		steps      = 8
		perStep    = 0.85
		negligible = 1e-7
	)

	visits := make([]float64, len(p.units))
	here := make([]float64, len(p.units))
	spread(here, starts, 1)

	for range steps {
		next := make([]float64, len(p.units))
		for i, share := range here {
			visits[i] += share
			if share > negligible {
				spread(next, p.units[i].exits(), share*perStep)
			}
		}
		here = next
	}
	return visits
}

// exits are a unit's calls and members.
func (u *unit) exits() []call {
	exits := slices.Clip(u.calls)
	for _, member := range u.members {
		exits = append(exits, call{member, u.surenessOfMember(member)})
	}
	return exits
}

// spread divides a share among the units that are called.
func spread(shares []float64, calls []call, share float64) {
	var total float64
	for _, c := range calls {
		total += c.certainty
	}
	for _, c := range calls {
		shares[c.to.index] += share * c.certainty / total
	}
}

package bisect

import (
	"context"
	"fmt"
	"slices"

	"provenance/internal/parse/cilog"
)

// maxNarrowingRuns is for one commit, however many failures it has.
const maxNarrowingRuns = 40

// A narrowing looks for cures: parts of a guilty commit whose removal makes one of its failures go away.
type narrowing struct {
	runner *runner
	commit string
	parts  []part
	// lead is the commit's most suspect line, according to triage.
	lead cilog.Place

	// cures are the answers for earlier failures, which often have the same cause.
	cures [][]part
	runs  int
	// gaveUp is true once a run was left out for the limit.
	gaveUp bool
}

// narrow adds to a finding what the runs show, and returns the parts. It can also show the failure to be flaky.
func (n *narrowing) narrow(ctx context.Context, t target, finding *Finding) ([]part, error) {
	n.gaveUp = false
	cure, err := n.smallestCure(ctx, t)
	if err != nil {
		return nil, err
	}
	if cure == nil {
		finding.Reasons = append(finding.Reasons, n.whyNoCure(t))
		return nil, nil
	}

	cured, err := without(n.runner.workspace, n.commit, cure)
	if err != nil {
		return nil, err
	}

	// It is the first pass among many tries, so chance could have chosen it.
	if len(n.runner.byVersion[cured.id()]) < 2 {
		if _, err := n.runner.run(ctx, cured, Confirm, &t); err != nil {
			return nil, err
		}
	}

	result, conclusive := n.runner.outcome(t, cured)
	if result == varies {
		finding.Verdict = Flaky
		finding.SHA = ""
		finding.Reasons = []string{fmt.Sprintf("both failed and passed on %.7s without %s", n.commit, cured.without)}
		return nil, nil
	}

	reason := fmt.Sprintf("passes in %s on %.7s without %s", countRuns(conclusive), n.commit, cured.without)
	finding.Reasons = append(finding.Reasons, reason)
	if n.gaveUp {
		reason := fmt.Sprintf("a smaller part may do: the search stopped after %d runs", maxNarrowingRuns)
		finding.Reasons = append(finding.Reasons, reason)
	}

	isKnown := slices.ContainsFunc(n.cures, func(known []part) bool { return slices.Equal(known, cure) })
	if !isKnown {
		n.cures = append(n.cures, cure)
	}
	return slices.SortedFunc(slices.Values(cure), comparePlaces), nil
}

func (n *narrowing) whyNoCure(t target) string {
	switch {
	case n.gaveUp:
		return fmt.Sprintf("no part whose removal makes it pass was found in %d runs", maxNarrowingRuns)
	case slices.ContainsFunc(n.parts, t.isWrittenIn):
		return "the commit adds or changes this test, and no removal of its other parts that was tried makes it pass"
	}
	return "no removal of a part that was tried makes it pass; the commit's new tests stayed in"
}

// smallestCure returns nil if it finds none.
func (n *narrowing) smallestCure(ctx context.Context, t target) ([]part, error) {
	cure, err := n.firstCure(ctx, t, n.startingPoints(t))
	if cure == nil || err != nil {
		return nil, err
	}

	// Hunks that need each other go together at first, or hardly any try would build.
	if cure, err = n.shrink(ctx, t, groupByNames(cure)); err != nil {
		return nil, err
	}
	if cure, err = n.shrink(ctx, t, eachAlone(cure)); err != nil {
		return nil, err
	}
	return n.fewestLines(ctx, t, cure)
}

// fewestLines goes on from the hunks of a cure to their single lines.
func (n *narrowing) fewestLines(ctx context.Context, t target, cure []part) ([]part, error) {
	lines := linesOf(cure)
	if len(lines) == len(cure) {
		return cure, nil
	}

	// The line that triage suspects may do alone, which spares the search.
	if lead, err := n.firstCure(ctx, t, [][]part{n.atLead(lines)}); lead != nil || err != nil {
		return lead, err
	}

	// Lines that are all needed are better told as their hunks.
	fewer, err := n.shrink(ctx, t, eachAlone(lines))
	if len(fewer) == len(lines) {
		return cure, err
	}
	return fewer, err
}

func eachAlone(parts []part) [][]part { return slices.Collect(slices.Chunk(parts, 1)) }

// shrink is delta debugging: it keeps one slice of a cure, or drops one, in ever thinner slices,
// until no single group of parts can be dropped.
func (n *narrowing) shrink(ctx context.Context, t target, cure [][]part) ([]part, error) {
	for size := len(cure); size > 1 && len(cure) > 1 && !n.gaveUp; {
		size = (min(size, len(cure)) + 1) / 2

		for _, smaller := range subsets(cure, size) {
			isCure, err := n.isCure(ctx, t, slices.Concat(smaller...))
			if err != nil {
				return nil, err
			}
			if isCure {
				cure = smaller
				size *= 2 // slices of the same size are tried again
				break
			}
		}
	}
	return slices.Concat(cure...), nil
}

// subsets returns each slice of a size, and then all but each. It leaves out those that no run would be left for.
func subsets[T any](all []T, size int) [][]T {
	var kept, dropped [][]T
	for start := 0; start < len(all) && len(kept) <= maxNarrowingRuns; start += size {
		end := min(start+size, len(all))
		kept = append(kept, all[start:end])
		dropped = append(dropped, slices.Concat(all[:start], all[end:]))
	}
	return slices.Concat(kept, dropped)
}

// firstCure returns the first of some sets of parts whose removal makes the test pass, or nil.
func (n *narrowing) firstCure(ctx context.Context, t target, sets [][]part) ([]part, error) {
	for _, parts := range sets {
		isCure, err := n.isCure(ctx, t, parts)
		if err != nil {
			return nil, err
		}
		if isCure {
			return parts, nil
		}
	}
	return nil, nil
}

// isCure reports whether the test passes without some parts. It runs the command only on files that are new to it.
func (n *narrowing) isCure(ctx context.Context, t target, parts []part) (bool, error) {
	if len(parts) == 0 || n.gaveUp {
		return false, nil
	}
	reverted, err := without(n.runner.workspace, n.commit, parts)
	if err != nil {
		return false, err
	}

	if len(n.runner.byVersion[reverted.id()]) == 0 {
		if n.runs == maxNarrowingRuns {
			n.gaveUp = true
			return false, nil
		}
		n.runs++
		if _, err := n.runner.run(ctx, reverted, Narrow, &t); err != nil {
			return false, err
		}
	}

	result, _ := n.runner.outcome(t, reverted)
	return result == passes, nil
}

package bisect

import (
	"cmp"
	"context"
	"slices"

	"provenance/internal/parse/cilog"
)

const (
	// maxNarrowingRuns is for one commit, however many failures it has.
	maxNarrowingRuns = 24
	// maxStalledRuns is how many runs in a row may test nothing.
	maxStalledRuns = 3
	// maxUnparsed bounds, for parts of one size, the tries that are seen not to build without a run.
	maxUnparsed = 100
)

// A narrowing looks for fixes: parts of a guilty commit whose removal makes one of its failures go away.
type narrowing struct {
	runner  *runner
	testbed *testbed
	version version
	name    string
	parts   []part
	names   *nameCheck
	// lead is the commit's most suspect line, according to triage.
	lead cilog.Place

	// fixes are the answers for earlier failures, which often have the same cause.
	fixes [][]part
	runs  int
	// stalled and unparsed count the latest tries that tested nothing, with a run and without.
	stalled, unparsed int
	// gaveUp is true once a try was left out for a limit.
	gaveUp bool
}

// narrow adds to a finding what the runs show. It returns the fix, and how many of its passes were repeats,
// other than those on the parent.
func (n *narrowing) narrow(ctx context.Context, t target, parent version, finding *Finding) ([]part, int, error) {
	n.gaveUp = false
	fix, err := n.smallestFix(ctx, t)
	if fix == nil || err != nil {
		return nil, 0, err
	}

	// It is the first pass among many tries, so chance could have chosen it.
	fixed, err := n.testbed.without(n.version, fix)
	if err != nil {
		return nil, 0, err
	}
	found, err := n.runner.repeat(ctx, t, fixed, agreeingRuns)
	if found == varies {
		err = errVaries
	}
	if err != nil || found != passes {
		return nil, 0, err
	}

	finding.add("passes in %s on %s without %s", countRuns(agreeingRuns), n.name, labelOf(fix))
	if n.gaveUp {
		finding.add("a smaller part may do, but narrowing stopped making progress")
	}
	if !slices.ContainsFunc(n.fixes, func(known []part) bool { return slices.Equal(known, fix) }) {
		n.fixes = append(n.fixes, fix)
	}

	repeated := agreeingRuns - 1
	if fixed.id == parent.id {
		repeated = 0
	}
	return n.withSources(fix, finding), repeated, nil
}

// withSources puts before the generated files of a fix what they are made from.
func (n *narrowing) withSources(fix []part, finding *Finding) []part {
	var sources []part
	for _, p := range fix {
		if !p.file.isGenerated {
			continue
		}

		found := sourcesOf(p.file, n.parts)
		if len(found) == 0 {
			finding.add("%s is generated, and the commit changes no file that it is known to be made from", p.file.path())
			continue
		}
		finding.add("%s is generated, most likely from %s", p.file.path(), found[0].file.path())
		for _, source := range found {
			if !slices.Contains(sources, source) && !slices.Contains(fix, source) {
				sources = append(sources, source)
			}
		}
	}
	return append(sources, fix...)
}

// smallestFix returns nil if it finds none.
func (n *narrowing) smallestFix(ctx context.Context, t target) (fix []part, err error) {
	for _, parts := range n.startingPoints(t) {
		if found, err := n.try(ctx, t, parts); err != nil {
			return nil, err
		} else if found == passes {
			fix = parts
			break
		}
	}
	if fix == nil {
		return nil, nil
	}
	n.stalled = 0

	// Hunks that need each other go together at first, or hardly any try would build.
	// Documents and comments are one group, and come last.
	code := slices.DeleteFunc(slices.Clone(fix), part.isInert)
	groups := groupByNames(code)
	if len(code) < len(fix) {
		groups = append(groups, slices.DeleteFunc(slices.Clone(fix), func(p part) bool { return !p.isInert() }))
	}
	if fix, err = n.shrink(ctx, t, groups); err != nil {
		return nil, err
	}

	code = slices.DeleteFunc(slices.Clone(fix), part.isInert)
	if found, err := n.try(ctx, t, code); err != nil {
		return nil, err
	} else if found == passes {
		fix = code
	}
	if fix, err = n.shrink(ctx, t, eachAlone(fix)); err != nil {
		return nil, err
	}
	fix, err = n.fewestLines(ctx, t, fix)
	return slices.SortedFunc(slices.Values(fix), comparePlaces), err
}

// fewestLines goes on from the hunks of a fix to their single lines.
func (n *narrowing) fewestLines(ctx context.Context, t target, hunks []part) ([]part, error) {
	all := linesOf(hunks)
	if len(all) == len(hunks) {
		return hunks, nil
	}
	lines := slices.DeleteFunc(slices.Clone(all), part.isInert)
	if len(lines) == 0 {
		lines = all
	}

	needed := len(lines)

	// The line that triage suspects may do alone, which spares the search.
	lead := n.names.complete(n.atLead(lines), lines)
	if found, err := n.try(ctx, t, lead); err != nil {
		return nil, err
	} else if found == passes {
		lines = lead
	}

	fewer, err := n.shrink(ctx, t, eachAlone(lines))
	if err != nil {
		return nil, err
	}
	if line, err := n.innerLine(ctx, t, fewer); line != nil || err != nil {
		return line, err
	}

	// Lines that are all needed, or nearly so after the search gave up, are better told as their hunks.
	if len(fewer) == needed || (n.gaveUp && 2*len(fewer) > needed) {
		return hunks, nil
	}
	return fewer, nil
}

// innerLine looks for one line of a small fix that does alone. A block's first lines do not build without its last,
// so shrink cannot get at those inside it.
func (n *narrowing) innerLine(ctx context.Context, t target, lines []part) ([]part, error) {
	const mostLines, mostRuns = 50, 3
	if len(lines) < 3 || len(lines) > mostLines || n.unparsed == 0 {
		return nil, nil
	}

	limit := n.runs + mostRuns
	for _, line := range eachAlone(lines) {
		if n.runs >= limit {
			break
		}
		if found, err := n.try(ctx, t, line); found == passes || err != nil {
			n.gaveUp = false
			return line, err
		}
	}
	return nil, nil
}

func eachAlone(parts []part) [][]part { return slices.Collect(slices.Chunk(parts, 1)) }

// shrink takes the groups of a fix, and returns those that it needs. A binary search finds the shortest run of first
// groups that is a fix. The last of them is needed, and the search is made again among those before it.
func (n *narrowing) shrink(ctx context.Context, t target, groups [][]part) ([]part, error) {
	n.unparsed = 0
	var needed []part

	for len(groups) > 0 {
		// With the first low groups the test fails, and with the first high it passes.
		low, high := 0, len(groups)
		if needed != nil {
			if found, err := n.try(ctx, t, needed); found == passes || err != nil {
				return needed, err
			}
		}

		var skipped []int
		for cut := cutBetween(low, high, skipped); cut != none; cut = cutBetween(low, high, skipped) {
			if n.stalled >= maxStalledRuns || n.unparsed >= maxUnparsed {
				n.gaveUp = true
				return append(needed, slices.Concat(groups[:high]...)...), nil
			}

			switch found, err := n.try(ctx, t, append(slices.Concat(groups[:cut]...), needed...)); {
			case err != nil:
				return nil, err
			case found == passes:
				high = cut
			case found == fails:
				low = cut
			default:
				skipped = append(skipped, cut)
			}
		}

		needed = append(needed, slices.Concat(groups[low:high]...)...)
		groups = groups[:low]
	}
	return needed, nil
}

// cutBetween returns the number between low and high that is nearest to their middle and not skipped, or none.
func cutBetween(low, high int, skipped []int) int {
	var cuts []int
	for cut := low + 1; cut < high; cut++ {
		if !slices.Contains(skipped, cut) {
			cuts = append(cuts, cut)
		}
	}
	if len(cuts) == 0 {
		return none
	}

	offCentre := func(cut int) int { return max(cut-low, high-cut) }
	return slices.MinFunc(cuts, func(a, b int) int { return cmp.Compare(offCentre(a), offCentre(b)) })
}

func (n *narrowing) isKnownToPass(t target, parts []part) bool {
	reverted, err := n.testbed.without(n.version, parts)
	found, _ := n.runner.outcome(t, reverted)
	return err == nil && found == passes
}

// try returns the outcome without some parts. It runs the command only on files that are new to it, and well-formed.
func (n *narrowing) try(ctx context.Context, t target, parts []part) (outcome, error) {
	if len(parts) == 0 || !canParse(parts) || len(n.names.looseEnds(parts)) > 0 {
		n.unparsed++
		return untestable, nil
	}
	reverted, err := n.testbed.without(n.version, parts)
	if err != nil {
		return notRun, err
	}
	if known, _ := n.runner.outcome(t, reverted); known != notRun {
		return known, nil
	}
	if n.runs >= maxNarrowingRuns {
		n.stalled = maxStalledRuns
		return untestable, nil
	}

	n.runs++
	n.stalled++
	found, err := n.runner.try(ctx, t, reverted, Narrow)
	if found == passes || found == fails {
		n.stalled = 0
	}
	return found, err
}

package bisect

import (
	"context"
	"fmt"
	"slices"

	"provenance/internal/base/hint"
	"provenance/internal/parse/cilog"
)

// reproduce returns the failures as the user saw them, and makes sure that the workspace shows the same.
func (b *bisection) reproduce(ctx context.Context, logged []cilog.Failure) ([]target, error) {
	last := b.graph.version(tip)
	first := last
	if b.startsInCheckout {
		first = checkout
	} else {
		b.testbed.addOutputs() // there is nothing to compare with, which would show that they are needed
	}

	targets, err := b.findTargets(ctx, first, logged)
	if err != nil {
		return nil, err
	}
	failing := slices.DeleteFunc(slices.Clone(targets), func(t target) bool {
		found, _ := b.runner.outcome(t, first)
		return found < fails
	})
	if len(failing) == 0 {
		return targets, nil
	}
	if slices.ContainsFunc(failing, func(t target) bool { return t.unrecognised != nil }) {
		b.testbed.addOutputs() // an exit code would not show that they are missing
	}

	if err := b.chooseCommand(ctx, failing, last); err != nil || first != checkout {
		return targets, err
	}
	for i := range targets {
		if err := b.compareWithCheckout(ctx, &targets[i], last); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

// findTargets runs a version, and does so again for as long as a failure may yet show.
func (b *bisection) findTargets(ctx context.Context, v version, logged []cilog.Failure) (targets []target, err error) {
	for range agreeingRuns {
		done, err := b.runner.run(ctx, v, Reproduce, nil)
		if err != nil {
			return nil, err
		}
		if done.obstacle != "" {
			err := fmt.Errorf("the last commit of the range, %.7s, cannot be tested: %s", b.opened.Tip, done.obstacle)
			return nil, hint.Wrap(err, "give a program and its arguments; for a line of shell, write -- sh -c 'LINE'")
		}

		targets = targetsOf(logged, b.runner.all)
		hasOnlyPassed := func(t target) bool {
			result, _ := b.runner.outcome(t, v)
			return result == passes
		}
		if !slices.ContainsFunc(targets, hasOnlyPassed) {
			break
		}
	}
	return targets, nil
}

// chooseCommand tries the cheapest way first: only the failing tests, and none of the checkout's built files.
// It keeps the first that shows all the failures in the workspace.
func (b *bisection) chooseCommand(ctx context.Context, failing []target, last version) error {
	r := b.runner
	focused := focusOn(failing, r.Command, b.testbed.prefix)
	earlier := r.byVersion[last.id]

	for r.focused = focused; r.focused != nil || len(earlier) == 0; {
		done, err := r.run(ctx, last, Reproduce, nil)
		if err != nil {
			return err
		}
		isMissing := func(t target) bool { return t.outcomeIn(done, r.all) < fails }
		if !slices.ContainsFunc(failing, isMissing) {
			return nil
		}

		// A test that passes alone may need the others, or it may be flaky, which a second run can show.
		isPassing := func(t target) bool { return t.outcomeIn(done, r.all) == passes }
		if done.isFocused && slices.ContainsFunc(failing, isPassing) && len(r.byVersion[last.id]) == len(earlier)+1 {
			continue
		}

		switch {
		case b.testbed.addOutputs():
		case r.focused != nil:
			r.focused = nil
		default:
			return nil
		}
		// A run that is put aside might have shown a test to be flaky, so the verdicts take one more.
		r.byVersion[last.id] = earlier
		b.spareRuns = 1
	}
	return nil
}

// compareWithCheckout finds out why the workspace does not show a failure as the checkout does: chance, a message
// that is never the same, or something that the workspace lacks.
func (b *bisection) compareWithCheckout(ctx context.Context, t *target, last version) error {
	r := b.runner
	for runs := 2; ; runs++ {
		saysOtherwise := func(done *run) bool { return t.outcomeIn(done, r.all) == differs }
		t.hasAnyMessage = t.hasAnyMessage || slices.ContainsFunc(r.byVersion[checkout.id], saysOtherwise)

		seen, _ := r.outcome(*t, checkout)
		copied, _ := r.outcome(*t, last)
		if seen != fails || copied >= fails {
			return nil
		}
		if runs > agreeingRuns || (runs > 2 && copied != passes) {
			t.mismatch = t.summaryOf(r.lastRun(last), r.all)
			return nil
		}

		// In this order, a test that fails every other time does not seem to go by the place.
		for _, v := range []version{last, checkout} {
			if len(r.byVersion[v.id]) >= runs {
				continue
			}
			if _, err := r.run(ctx, v, Reproduce, t); err != nil {
				return err
			}
		}
	}
}

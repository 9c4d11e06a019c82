package bisect

import (
	"slices"

	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
)

// An outcome is what one or more runs on the same files show of one failure.
type outcome int

const (
	notRun     outcome = iota
	untestable         // the test may not have run
	passes
	fails
	varies
)

// A target is a failure that gets a verdict.
type target struct {
	cilog.Failure
	// key finds it among a run's failures.
	key string
	// unrecognised is set if no output names it. It is a run that failed, and the exit code decides.
	unrecognised *run
}

// targetsOf returns the failures of the logs, and then the others that the last commit's runs show.
func targetsOf(logged []cilog.Failure, runs []*run) []target {
	var targets []target
	var unrecognised *run
	for _, r := range runs {
		namesNoFailure := !r.succeeded() && len(r.Failures) == 0
		if r.timedOut || namesNoFailure {
			unrecognised = r
		}
	}

	// A logged failure that no run names may be what an unrecognised run failed of.
	seen := seenIn(runs)
	for _, failure := range logged {
		found := target{Failure: failure, key: placedKeyOf(failure), unrecognised: unrecognised}
		if i := indexOf(failure, seen); i >= 0 {
			found = seen[i]
		}
		targets = withTarget(targets, found)
	}
	for _, found := range seen {
		targets = withTarget(targets, found)
	}

	isCovered := slices.ContainsFunc(targets, func(t target) bool { return t.unrecognised != nil })
	if unrecognised != nil && !isCovered {
		failure := cilog.Failure{Message: unrecognised.complaint(), Output: unrecognised.ending}
		return append(targets, target{Failure: failure, unrecognised: unrecognised})
	}

	// A command that passes gets a verdict too: not reproduced.
	if len(targets) == 0 {
		return []target{{}}
	}
	return targets
}

// seenIn returns the failures and the retried tests that runs name.
func seenIn(runs []*run) []target {
	var failures []cilog.Failure
	for _, r := range runs {
		failures = slices.Concat(failures, r.Failures, r.Flaky)
	}

	var targets []target
	for _, failure := range failures {
		// The file counts only where it must, since a test can be moved.
		found := target{Failure: failure, key: keyOf(failure)}
		hasNamesake := slices.ContainsFunc(failures, func(other cilog.Failure) bool {
			return other.Test == failure.Test && other.Test != "" && placedKeyOf(other) != placedKeyOf(failure)
		})
		if hasNamesake {
			found.key = placedKeyOf(failure)
		}
		targets = withTarget(targets, found)
	}
	return targets
}

// withTarget adds a target unless one has its key.
func withTarget(targets []target, found target) []target {
	if slices.ContainsFunc(targets, func(t target) bool { return t.key == found.key }) {
		return targets
	}
	return append(targets, found)
}

// indexOf finds a log's failure among those of the command, whose output may be in another format, or returns -1.
func indexOf(logged cilog.Failure, seen []target) int {
	isExactly := func(t target) bool { return placedKeyOf(t.Failure) == placedKeyOf(logged) }
	if i := slices.IndexFunc(seen, isExactly); i >= 0 {
		return i
	}
	return slices.IndexFunc(seen, func(t target) bool { return triage.IsSameFailure(t.Failure, logged) })
}

// outcomeIn judges one run. all are the runs so far, on any files.
func (t target) outcomeIn(r *run, all []*run) outcome {
	switch {
	case r.obstacle != "":
		return untestable
	case t.unrecognised != nil:
		return t.outcomeByExitCode(r)
	case r.failed[t.key]:
		return fails
	case r.retried[t.key]:
		return varies
	case r.succeeded():
		return passes
	case r.timedOut || len(r.Failures) == 0:
		return untestable
	}

	// Most runners do not name the tests that pass. So the test has passed unless something kept it from running,
	// which a failure cannot have done if the two have been seen together.
	for _, blocker := range r.blockers {
		showsBoth := func(other *run) bool { return other.failed[t.key] && other.failed[blocker] }
		if !slices.ContainsFunc(all, showsBoth) {
			return untestable
		}
	}
	return passes
}

// summaryOf says in a few words what a run shows of this failure.
func (t target) summaryOf(r *run, all []*run) string {
	if r.obstacle != "" || r.succeeded() {
		return r.summary()
	}

	switch found := t.outcomeIn(r, all); {
	case found == untestable && len(r.Failures) > 0 && !r.timedOut:
		return "skipped: " + r.failureNames()
	case found == untestable:
		return "skipped: " + r.complaint()
	case t.unrecognised != nil:
		return r.summary()
	case found == fails:
		return "fails: " + nameOf(t.Failure)
	}
	return "passes: " + nameOf(t.Failure)
}

// outcomeByExitCode judges a run for a failure that no output names. A run that fails in another way is skipped.
func (t target) outcomeByExitCode(r *run) outcome {
	failsOtherwise := r.timedOut != t.unrecognised.timedOut || r.lacksProgram() != t.unrecognised.lacksProgram()
	doesNotBuild := slices.ContainsFunc(r.blockers, func(key string) bool { return !t.unrecognised.failed[key] })
	cameToItsEnd := !r.timedOut && len(r.Failures) > 0 && !doesNotBuild

	switch {
	case r.succeeded():
		return passes
	case t.unrecognised.timedOut && cameToItsEnd:
		return passes // the hang is gone, whatever else fails
	case failsOtherwise || doesNotBuild:
		return untestable
	}
	return fails
}

// outcomeOf judges several runs on the same files, and counts those that tell something.
func (t target) outcomeOf(runs, all []*run) (result outcome, conclusive int) {
	for _, r := range runs {
		found := t.outcomeIn(r, all)
		if found == untestable {
			result = max(result, untestable)
			continue
		}

		if conclusive > 0 && found != result {
			found = varies
		}
		result = found
		conclusive++
	}
	return result, conclusive
}

package bisect

import (
	"slices"
	"strings"

	"provenance/internal/diagnose/rank"
	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
)

// A target is a failure that gets a verdict.
type target struct {
	cilog.Failure
	// key finds it among a run's failures.
	key         string
	hasNamesake bool
	// unrecognised is set if no output names it. It is a run that failed, and the exit code decides.
	unrecognised *run
	// gist is that of its message. hasAnyMessage is set if that changes from run to run.
	gist          string
	hasAnyMessage bool
	// mismatch says how the workspace differs, if it does not show the failure that the checkout shows.
	mismatch string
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
		found := target{Failure: failure, key: keyOf(failure), gist: gistOf(failure.Message)}
		found.hasNamesake = slices.ContainsFunc(failures, func(other cilog.Failure) bool {
			return other.Test == failure.Test && other.Test != "" && placedKeyOf(other) != placedKeyOf(failure)
		})
		if found.hasNamesake {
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

// testFiles returns the files in which the test is written, as far as its output names them.
func (t target) testFiles() []string {
	var files []string
	for _, place := range slices.Concat([]cilog.Place{t.Place}, t.Trace) {
		if rank.IsTest(place.File) && !slices.Contains(files, place.File) {
			files = append(files, place.File)
		}
	}
	if len(files) == 0 && t.File != "" {
		return []string{t.File}
	}
	return files
}

// isNamedTest is false of a build error, of a file that does not load, and of a failure that no output names.
func (t target) isNamedTest() bool {
	return t.unrecognised == nil && t.Test != "" && !rank.IsCode(t.Test) &&
		!strings.Contains(t.Output, "Failed to import test module")
}

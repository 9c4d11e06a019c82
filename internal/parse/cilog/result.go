package cilog

import (
	"slices"
	"strings"
)

// result decides, at the end of a log, which findings are failures.
func (f *findings) result() Result {
	reported := slices.Concat(f.sections[certain], f.sections[listed])
	failures, flaky := f.split(reported, func(s *section) bool { return s.passedLater || f.flaky[s.testID] })

	// If nothing else explains a red job, the run that passed was of another kind, and no second try.
	if len(failures) == 0 && f.signs.jobFailed {
		failures, flaky = f.split(reported, func(s *section) bool { return f.flaky[s.testID] })
	}
	if len(failures) == 0 && len(flaky) == 0 {
		failures = f.lastResort()
	}

	if f.signs.jobPassed && !f.signs.jobFailed {
		if len(failures) > 0 && len(reported) > 0 {
			f.warn("the job passed, so the errors that it printed do not count: %d of them", len(failures))
		}
		return Result{Flaky: flaky, Warnings: f.warnings}
	}

	if omitted := f.omitted + max(len(failures)-maxFailures, 0); omitted > 0 {
		f.warn("only the first %d failures count; %d more follow", min(len(failures), maxFailures), omitted)
	}
	if f.forgotten {
		f.warn("over %d tests printed output at once, and some of it was passed over", maxRunning/2)
	}
	return Result{Failures: failures[:min(len(failures), maxFailures)], Flaky: flaky, Warnings: f.warnings}
}

// split returns the failures and the flaky tests. A test that failed again after it had passed is a failure.
func (f *findings) split(sections []*section, isFlaky func(*section) bool) (failures, flaky []Failure) {
	stillFails := map[testID]bool{}
	for _, s := range sections {
		if !isFlaky(s) && !s.isDiscarded {
			stillFails[s.testID] = true
		}
	}

	var failed, recovered []*section
	for _, s := range sections {
		if stillFails[s.testID] {
			failed = append(failed, s)
		} else {
			recovered = append(recovered, s)
		}
	}
	return f.distinct(failed), f.distinct(recovered)
}

// lastResort returns what may have failed a run in which no test or build is seen to fail.
func (f *findings) lastResort() []Failure {
	isRed := f.signs.toolFailed || f.signs.jobFailed
	if f.signs.toolPassed && !isRed {
		return nil
	}

	namesNothing := func(failure Failure) bool { return failure.File == "" && failure.Test == "" }
	failures := slices.DeleteFunc(f.distinct(f.sections[doubtful]), namesNothing)
	if len(failures) == 0 && isRed {
		return f.distinct(f.sections[mild])
	}
	return failures
}

// distinct gives each failure once, though tools print it as it happens, on each attempt and in a summary.
func (f *findings) distinct(sections []*section) []Failure {
	var described, onlyNamed []Failure
	for _, s := range sections {
		if s.isDiscarded {
			continue
		}
		failure := s.failure(f.files)
		saysNothing := failure.File == "" && failure.Message == ""
		if s.grade == listed || saysNothing {
			onlyNamed = append(onlyNamed, failure)
		} else {
			described = append(described, failure)
		}
	}

	// A test fails with its subtests, and a summary may leave out a test's parameters.
	covered := map[string]bool{}
	for _, failure := range slices.Concat(described, onlyNamed) {
		for i, r := range failure.Test {
			if strings.ContainsRune("/[({", r) {
				covered[failure.Test[:i]] = true
			}
		}
	}
	for _, failure := range described {
		covered[failure.Test] = true
	}
	onlyNamed = slices.DeleteFunc(onlyNamed, func(failure Failure) bool { return covered[failure.Test] })

	return withoutRepeats(append(described, onlyNamed...))
}

// withoutRepeats also drops a report of a test that has no place, if another of that test has one.
func withoutRepeats(failures []Failure) []Failure {
	type identity struct {
		test, message string
		Place
	}

	placed := map[string]bool{}
	for _, failure := range failures {
		placed[failure.Test] = placed[failure.Test] || failure.File != ""
	}

	seen := map[identity]bool{}
	return slices.DeleteFunc(failures, func(failure Failure) bool {
		id := identity{test: failure.Test, Place: failure.Place}
		if failure.Test == "" {
			id.message = failure.Message
		}

		hasBetterReport := failure.Test != "" && failure.File == "" && placed[failure.Test]
		isRepeat := seen[id]
		seen[id] = true
		return isRepeat || hasBetterReport
	})
}

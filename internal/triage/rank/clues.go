package rank

import "math"

// The clues that a changed line can have. Each is an average over the failures.
const (
	// Of the line's unit.
	reached     = iota // log of how surely the failing test runs it
	surelyRun          // the failing test can hardly avoid it
	commonplace        // the share of passing tests that run it
	tested             // log of how many passing tests name it, for each failing one
	particular         // how well the tests that run it match the ones that fail (Ochiai's measure)
	nearCheck          // how surely the lines that lead up to the failed assertion run it
	nearMessage        // the same, for the lines that lead up to a printed message
	crashSite          // it is the innermost of the trace
	inStack            // it is in the trace, and how far in
	fileInStack        // its file is in the trace, or is named by the failure
	printer            // it has a string that the failure shows
	unitWords          // it shares rare words with the output
	titleWords         // it shares rare words with the test's name
	sibling            // the test's file is named after its file
	testCode           // it is part of the tests

	// Times the log of the number of failing tests, since a pattern among many says more.
	reachedByMany // as reached
	exonerated    // log of how many passing tests run it, for each failing one

	// Of the line itself.
	beforeCrash   // it is the innermost line of the trace, or shortly before it
	beforeMessage // it has a string that the failure shows, or comes shortly before one
	lineWords     // it shares rare words with the output
	assertion     // it is a line of a test, and in the trace
	diagnosed     // a compiler or linter points at it
	undefined     // it defined a name that the failure misses
	removed       // the commit removed it
	replaced      // a later commit changed it again

	clueCount
)

type clues [clueCount]float64

// weights are logs of likelihood ratios.
var weights = clues{
	// Fitted to the tuning cases of bench/ranking, and rounded.
	reached: 1, surelyRun: 1.5, commonplace: -2, tested: -0.9, particular: 1.9, nearCheck: 1.8, nearMessage: 1.6,
	crashSite: 1.5, inStack: 1.7, fileInStack: 1.7, printer: 1.7, unitWords: 0.9, titleWords: 2.3, sibling: 0.8,
	reachedByMany: 2, exonerated: -1.2, beforeCrash: 2.3, beforeMessage: 1.4, lineWords: 0.9,
	// Set by judgement: the benchmark has no wrong tests and no build errors, and few removed lines.
	testCode: -1.5, assertion: 2, diagnosed: 4, undefined: 8, removed: -0.7, replaced: -2.3,
}

func (c *clues) likelihood() float64 {
	var sum float64
	for i, weight := range &weights {
		sum += weight * c[i]
	}
	return math.Exp(sum)
}

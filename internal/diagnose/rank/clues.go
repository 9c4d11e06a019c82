package rank

import "math"

// The clues of a changed line that its commit alone decides.
const (
	commitSize      = iota // log of the lines of code that the commit changed
	fileSize               // the same, in this file
	unitSize               // the same, in this unit
	removed                // the commit removed it
	replaced               // a later commit changed it again
	rewritten              // it takes the place of other code, or gives way to some
	cosmetic               // it was only moved or formatted
	condition              // it decides a branch
	declaration            // it is an import, an attribute or the head of a unit
	outsideFunction        // it is code, but in no function
	dataFile               // its file is not code
	prose                  // its file is documentation
	testCode               // it is part of the tests

	shapeCount
)

// The clues that depend on the failures. Each is an average over them.
const (
	// Of the line's unit.
	reached       = shapeCount + iota // log of how surely the failing test runs it
	reachedInGo                       // the same again in Go, whose calls can be followed best
	walked                            // log of how often a random walk from the test gets there
	fileWalked                        // the same, for its file
	surelyRun                         // the failing test can hardly avoid it
	commonplace                       // the share of passing tests that run it
	tested                            // log of how many passing tests name it, for each failing one
	particular                        // how well the tests that run it match the ones that fail (Ochiai's measure)
	nearCheck                         // how surely the lines that lead up to the failed assertion run it
	nearMessage                       // the same, for the lines that lead up to a printed message
	crashSite                         // it is the innermost of the trace
	inStack                           // it is in the trace, and how far in
	fileInStack                       // its file is in the trace, or is named by the failure
	printer                           // it has a string that the failure shows
	unitWords                         // it shares rare words with the output
	titleWords                        // it shares rare words with the test's name
	bodyWords                         // it shares rare words with the test's code
	nameWords                         // its name is made of words that the test has
	fileLikeness                      // its file's words are like the test's and the output's
	fileNameWords                     // its file's name is made of words that the test's name or file has
	failingTest                       // it is the test that failed
	sibling                           // the test's file is named after its file
	nearSibling                       // the file that the test is named after calls it
	samePackage                       // it is in the test's package

	// Times the log of the number of failing tests, since a pattern among many says more.
	reachedByMany // as reached
	exonerated    // log of how many passing tests run it, for each failing one

	// Of the line itself.
	beforeCrash   // it is the innermost line of the trace, or shortly before it
	beforeMessage // it has a string that the failure shows, or comes shortly before one
	lineWords     // it shares rare words with the output
	lineTestWords // it shares rare words with the test's name and code
	assertion     // it is a line of a test, and in the trace
	diagnosed     // a compiler or linter points at it
	undefined     // it defined a name that the failure misses
	namedData     // it is in a file of data that the failure names

	// Of its commit.
	subjectWords // the subject shares rare words with the test
	diffLikeness // its diff has words of the test or the output that the other commits lack

	// ClueCount is how many clues a line has.
	ClueCount
)

// Clues has a number for each thing that may tie a line to a failure, or a weight for each.
type Clues [ClueCount]float64

// ClueNames are the clues' names in this package's code.
var ClueNames = [ClueCount]string{
	"commitSize", "fileSize", "unitSize", "removed", "replaced", "rewritten", "cosmetic", "condition",
	"declaration", "outsideFunction", "dataFile", "prose", "testCode", "reached", "reachedInGo", "walked",
	"fileWalked", "surelyRun", "commonplace", "tested", "particular", "nearCheck", "nearMessage", "crashSite",
	"inStack", "fileInStack", "printer", "unitWords", "titleWords", "bodyWords", "nameWords", "fileLikeness",
	"fileNameWords", "failingTest", "sibling", "nearSibling", "samePackage", "reachedByMany", "exonerated",
	"beforeCrash", "beforeMessage", "lineWords", "lineTestWords", "assertion", "diagnosed", "undefined",
	"namedData", "subjectWords", "diffLikeness",
}

// likelihood means something only beside that of other lines.
func (c *Clues) likelihood() float64 {
	var sum float64
	for i, weight := range &weights {
		sum += weight * c[i]
	}
	return math.Exp(sum)
}

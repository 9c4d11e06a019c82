package rank

// Prior has the weights as judgement sets them. Fitting starts here, and is drawn back here where the cases say little.
var Prior = Clues{
	commitSize: -0.2, fileSize: -0.1, unitSize: -0.2, removed: -0.5, replaced: -1.5, rewritten: 0.3, cosmetic: -1.5,
	condition: 0.5, declaration: -1, outsideFunction: -0.3, prose: -3, testCode: -1.5,
	reached: 0.2, reachedInGo: 0.4, walked: 0.1, fileWalked: 0.1, surelyRun: 0.5,
	commonplace: -0.5, tested: -0.3, particular: 1,
	nearCheck: 1, nearMessage: 1, crashSite: 1.5, inStack: 1.5, fileInStack: 1.5, printer: 1.5,
	unitWords: 0.5, titleWords: 1, bodyWords: 0.5, nameWords: 0.5, fileLikeness: 0.5, fileNameWords: 0.5,
	sibling: 1, nearSibling: 0.5, samePackage: 0.3, reachedByMany: 0.3, exonerated: -0.5,
	beforeCrash: 2, beforeMessage: 1.4, lineWords: 0.7, lineTestWords: 0.7, assertion: 2, diagnosed: 4, undefined: 8,
	namedData: 4, failingTest: 3, subjectWords: 0.5, diffLikeness: 0.5,
}

// Unfitted lists the clues that keep their prior weight. The cases cannot speak for them: in none is the cause
// a wrong test, a file of data or a build error.
var Unfitted = []int{testCode, dataFile, failingTest, assertion, diagnosed, undefined, namedData}

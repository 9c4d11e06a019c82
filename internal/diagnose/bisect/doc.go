// Package bisect proves which commit, and which part of it, makes a test fail, by running the user's command.
//
// It runs the command on the last commit of a range, and takes each failure in the output as a question of its own.
// Triage's scores choose the next commit to run (graph.go), and every run answers for all the failures (target.go).
// Once a commit has failed and its parents have passed, both are run again (verdict.go). Then parts of the commit
// are taken back, until the smallest is found whose removal makes the test pass (guess.go, narrow.go).
//
// No command is ever taken from a log or a transcript.
package bisect

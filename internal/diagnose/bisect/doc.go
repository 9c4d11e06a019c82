// Package bisect proves which commit, and which part of it, makes a test fail, by running the user's command.
//
// It sees the failures in the user's checkout, and then again in a workspace that has what the checkout has
// (reproduce.go, testbed.go). Each failure is a question of its own, and every run answers for all (target.go).
//
// Triage's scores choose the next commit to run (graph.go, search.go), with the test carried back to commits that lack
// it (carry.go). Repeated runs rule out chance (verdict.go), and for a flaky test, rates are compared (rates.go).
// A failure is called older than the range only if nothing else explains it (older.go). Parts of a guilty commit are
// taken back, until the smallest is found whose removal makes the test pass (guess.go, narrow.go).
//
// No command is ever taken from a log or a transcript.
package bisect

// Package share publishes redacted snapshots of sessions to a git remote, and fetches them.
//
// A [Sharer] is the writing side. It picks the trees that pushed commits are tied to, as a [Candidate] each, and
// appends what is new of them to one ref for each root. A [Fetcher] is the reading side: it offers those refs to a
// resolver as one more source of sessions. Both work in a git directory of their own, never in the user's.
//
// docs/snapshot-format.md describes what is stored, and docs/sharing.md what may leave a machine.
package share

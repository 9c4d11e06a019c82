// Package share groups what carries sessions between machines through a git remote.
//
//   - snapshot is the stored form: the files of a tree, their encryption, and the refs that hold them.
//   - publish is the writing side: what the user agreed to, which trees a push takes along, and sending them.
//   - fetch is the reading side, which offers snapshots to a resolver as one more source of sessions.
//
// Both sides work in a git directory of their own, never in the user's.
// docs/internals/snapshot-format.md describes what is stored, and docs/internals/sharing.md what may leave a machine.
package share

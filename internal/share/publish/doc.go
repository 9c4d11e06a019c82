// Package publish sends redacted snapshots of a repository's sessions to a git remote, and withdraws them.
//
// A [Sharer] has the [Terms] that the user agreed to. [BeforePush] notes a push, and [Sharer.AfterPush] picks the trees
// that the accepted commits are tied to, as a [Candidate] each, and appends what is new of them to their snapshots.
package publish

// Package hook decides which sessions a commit names. It does the work of git's
// prepare-commit-msg and commit-msg hooks.
//
// [PrepareCommitMsg] goes through four steps:
//
//  1. It observes what git is doing: a plain commit, an amend, a step of a rebase and so on.
//  2. From that it decides whose sessions the commit carries over, and whether it names its own maker too.
//  3. It asks each [Agent] whether one of its sessions is running git.
//  4. It adds the trailers, and leaves a note of them.
//
// An editor or another hook may then change the message. [CommitMsg] reads the note, and puts back what was lost.
package hook

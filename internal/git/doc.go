// Package git is the only package that starts git. It uses the user's own git and credentials,
// so it can open every repository that they can.
//
// A [Repo] runs commands in a directory, and reads commits, diffs and blame. Three types build on it,
// and none of them changes the user's refs, index or shallow state:
//
//   - A [History] fetches what a shallow clone lacks, into a view that is thrown away.
//   - A [Setup] carries a repository's remotes and credentials to other git directories.
//   - A [Workspace] checks out one commit after another, for bisect.
package git

// Package base groups the helpers that know nothing of git, sessions or commits: small files,
// errors with a fix, lazily compiled patterns, words, work on every core, and SQLite caches.
package base

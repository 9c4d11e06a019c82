// Package session groups what is derived from one session's transcript, whatever the repository:
// what it did, the index of what it said, and the copy that outlives it.
package session

// Package triage goes from a failing log to the commits, and the agents' edits, that most likely
// caused it. It uses no model and runs none of the project's code.
//
// [Run] chooses a range (range.go), reads the logs with cilog, and has package rank weigh each commit's lines.
// The transcripts then show which edit wrote the most suspect line (origin.go), and what was run after it (check.go).
// The two together give the scores and the verdict (verdict.go). [Blame] starts from a line, and needs only the
// transcripts.
package triage

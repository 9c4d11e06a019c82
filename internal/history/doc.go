// Package history groups the questions about a range of commits as a whole: its statistics,
// whether its agents' commits can be traced, and its Agent Trace record.
package history

// Package view holds the values that reports and pages show. It decides what is said and in which
// order, and leaves the wording and the cutting of text to the renderers in package report.
//
// Most views, such as [Review], are computed from an answer alone, which must be redacted first if the view is
// to leave the terminal. Those that quote transcripts come from a [Reader], which redacts what it reads.
package view

// Package trace groups what ties a change to the sessions' edits.
package trace

// Package parse groups the readers of text that others wrote: command lines, patches, CI logs and prompts.
// They take bytes and return values, and start no program.
package parse

// Package diagnose groups what leads from a failing test to its cause: triage ranks the commits,
// bisect proves one by running the test, and forge talks to the code's host.
package diagnose

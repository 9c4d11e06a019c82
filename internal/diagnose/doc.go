// Package diagnose groups what leads from a failing test to its cause: triage ranks the commits,
// bisect proves one by running the test, forge talks to the code's host, and handoff briefs the next agent.
package diagnose

// Package toolcall pairs the calls in a transcript with their results, in the same way for every agent.
//
// Agents write a result down later than its call, and that of a job in the background much later. An event is
// the two together, so a [Queue] holds each call, and all that follows it, until the result has come.
package toolcall

import "provenance/transcript"

// Typed is the name of the tool for a command that the user typed.
const Typed = "!"

// End marks a call as over. Whatever the transcript's times, it gets an EndTime, which is not before its start.
func End(call *transcript.Event, time int64) { call.EndTime = max(time, call.Time, 1) }

// EndCommand is [End] for a command. exitCode is nil where the agent recorded none.
func EndCommand(call *transcript.Event, time int64, exitCode *int) {
	End(call, time)
	call.ExitUnknown = exitCode == nil
	if exitCode != nil {
		call.ExitCode = *exitCode
		call.Failed = *exitCode != 0
	}
}

// IsDescribed reports whether a call was understood. One that was not keeps its raw input.
func IsDescribed(call transcript.Event) bool {
	return call.Command != "" || call.Edits != nil || call.Reads != nil
}

// IsModels reports whether an event is the model's doing, and not the user's or the agent's.
func IsModels(event transcript.Event) bool {
	return event.Kind == transcript.Reply || (event.Kind == transcript.Tool && event.Tool != Typed)
}

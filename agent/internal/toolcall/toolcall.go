// Package toolcall pairs the calls in a transcript with their results, in the same way for every agent.
//
// Agents write a result down later than its call, and that of a job in the background much later. An event is
// the two together, so a [Queue] holds each call, and all that follows it, until the result has come.
package toolcall

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"provenance/transcript"
)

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

// ShellOf returns the [transcript.Event.Shell] for the name of a tool, or the name or the path of a shell.
func ShellOf(name string) string {
	if name = strings.ToLower(name); strings.Contains(name, "powershell") || strings.Contains(name, "pwsh") {
		return transcript.PowerShell
	}
	return ""
}

// Refuse marks a call that a person, a rule or a hook declined.
func Refuse(call *transcript.Event) {
	call.Failed = true
	call.Refused = true
}

// FailToStart marks a call that an error kept from running.
func FailToStart(call *transcript.Event) {
	call.Failed = true
	call.Unstarted = call.Command != ""
}

// HandOver lets a call stand for the script that made it. Otherwise both would claim a check or a commit.
func HandOver(script *transcript.Event, call transcript.Event) {
	Retire(script)
	script.Reads = append(script.Reads, call.Reads...)
	script.Repeats = append(script.Repeats, call.CallID)
}

// Retire takes the place of a command from a script whose calls are steps of their own.
func Retire(script *transcript.Event) {
	script.Input = cmp.Or(script.Input, Quote(script.Command))
	script.Command = ""
	script.ExitUnknown = false
}

// Quote makes free text the JSON that an event's Input is.
func Quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return string(quoted)
}

// IsModels reports whether an event is the model's doing, and not the user's or the agent's.
func IsModels(event transcript.Event) bool {
	return event.Kind == transcript.Reply || (event.Kind == transcript.Tool && event.Tool != Typed)
}

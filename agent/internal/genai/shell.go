package genai

import (
	"strconv"
	"strings"

	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// The shell tool reports in labelled lines:
//
//	Command: make
//	Directory: (root)
//	Output: any number of lines
//	Error: (none)
//	Exit Code: 2
//	Signal: (none)
//	Background PIDs: (none)
//	Process Group PGID: 511
//
// Gemini CLI has only the output, the last line, and those of the others that are news.
const none = "(none)"

// shellReport is how a command ended.
type shellReport struct {
	output   string
	exitCode int
	killed   bool
}

// readShellReport is false for a text without the closing lines. shown is the output as the user saw it, or empty.
func readShellReport(text, shown string) (report shellReport, ok bool) {
	// Advice for the model may follow the last line.
	end := strings.LastIndex(text, "\nProcess Group PGID: ")
	if end < 0 {
		return shellReport{}, false
	}
	text = text[:end]

	if strings.HasPrefix(text, "Command: ") || strings.HasPrefix(text, "Directory: ") {
		_, text, _ = strings.Cut(text, "\nOutput: ")
	} else {
		text = strings.TrimPrefix(text, "Output: ")
	}

	// The output's own last line could pass for a label.
	if shown != "" && text == shown {
		return shellReport{output: text}, true
	}

	text, _ = cutLastLine(text, "Background PIDs: ")
	text, signal := cutLastLine(text, "Signal: ")
	text, exitCode := cutLastLine(text, "Exit Code: ")

	report.exitCode, _ = strconv.Atoi(exitCode)
	hasSignal := signal != "" && signal != none && signal != "0"
	report.killed = hasSignal || exitCode == none

	if text = strings.TrimSuffix(text, "\nError: "+none); text != "(empty)" {
		report.output = text
	}
	return report, true
}

// cutLastLine takes the last line off a text if it has a label, and returns what follows the label.
func cutLastLine(text, label string) (rest, value string) {
	at := strings.LastIndexByte(text, '\n')
	if value, ok := strings.CutPrefix(text[at+1:], label); ok && at >= 0 {
		return text[:at], value
	}
	return text, ""
}

// wasCancelled reports whether a timeout or the user ended a command. Gemini CLI calls that a success.
func wasCancelled(text string) bool {
	return strings.HasPrefix(text, "Command was automatically cancelled") ||
		strings.HasPrefix(text, "Command was cancelled")
}

// A command that the user types is sent to the model as a message, once it has ended.
const (
	typedOpening = "I ran the following shell command:\n```sh\n"
	typedMiddle  = "\n```\n\nThis produced the following result:\n```\n"
	typedFailure = "Command exited with code "
)

func typedCall(message string) transcript.Event {
	unescape := strings.NewReplacer(`\\`, `\`, "\\`", "`").Replace
	command, output, _ := strings.Cut(strings.TrimPrefix(message, typedOpening), typedMiddle)
	call := transcript.Event{
		Kind:    transcript.Tool,
		Tool:    toolcall.Typed,
		Command: unescape(command),
		Output:  unescape(strings.TrimSuffix(output, "\n```")),
	}

	if rest, failed := strings.CutPrefix(call.Output, typedFailure); failed {
		exitCode, _, _ := strings.Cut(rest, ".")
		call.ExitCode, _ = strconv.Atoi(exitCode)
	}
	call.Failed = call.ExitCode != 0
	call.ExitUnknown = !call.Failed
	return call
}

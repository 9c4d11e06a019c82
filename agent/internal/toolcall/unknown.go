package toolcall

import (
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/transcript"
)

// Formats change, and plugins bring tools of their own. Most of what is not understood is harmless, such as a
// search or a list of tasks. What looks like an edit or a command is marked, so that reports can say what they lack.

var (
	workTool = lazy.Regexp(`(?i)^(bash|shell|powershell|(exec|shell|run_shell)_command|` +
		`write|write_file|create|edit|multiedit|replace|notebook_?edit|(apply_)?patch)$`)

	runningName = lazy.Regexp(`(?i)bash|shell|exec|run|terminal|command|eval|repl|script|code_?mode`)
	programKey  = lazy.Regexp(`"(command|cmd|commands|argv|code|script|source)"\s*:\s*(\[|"[^/"])`)
	commandKey  = lazy.Regexp(`"(command|cmd)"\s*:\s*"[^/" ]+ `)

	editingName = lazy.Regexp(`(?i)edit|write|patch|replace|insert|append|rename|(create|delete|move)_?(text_)?file`)
	fileKey     = lazy.Regexp(`"(\w*([pP]ath|[fF]ile)(s|_?[nN]ame)?|patch\w*|diff)"\s*:`)
	changeKey   = lazy.Regexp(`"(old_?[sS]tr(ing)?|old_?[tT]ext|unified_diff)"\s*:|\*\*\* Begin Patch`)

	callKey = lazy.Regexp(`"(command|cmd|patch|diff|changes|arguments|tool_?[iI]nput|tool_?[cC]alls?|functionCall)"\s*:|` +
		`"(tool_use|toolCall)"`)
)

// KeepInput gives a call its raw arguments if nothing else describes it, and marks one that may hide work.
func KeepInput(call *transcript.Event, input string) {
	if call.Command != "" || call.Edits != nil || call.Reads != nil {
		return
	}
	call.Input = input
	call.Unknown = !isHarmless(call.Tool) && looksLikeWork(call.Tool, input)
}

// isHarmless spares the commonest tools the patterns, and knows those whose names or arguments would mislead.
func isHarmless(tool string) bool {
	harmless := []string{
		"grep", "glob", "rg", "task", "agent", "todowrite", "taskcreate", "taskupdate", "skill", "slashcommand",
		"webfetch", "websearch", "write_stdin", "wait", "update_plan", "ast_edit",
	}
	return slices.Contains(harmless, strings.ToLower(tool))
}

func looksLikeWork(tool, input string) bool {
	switch {
	case workTool().MatchString(tool):
		return true
	case runningName().MatchString(tool) && (strings.HasPrefix(input, `"`) || programKey().MatchString(input)):
		return true
	case editingName().MatchString(tool) && fileKey().MatchString(input):
		return true
	default:
		return commandKey().MatchString(input) || changeKey().MatchString(input)
	}
}

// MayHideWork reports whether JSON of an unknown kind has the fields of a call, a command or an edit.
func MayHideWork(row []byte) bool {
	const searched = 64 << 10
	row = row[:min(len(row), searched)]
	return callKey().Match(row) || changeKey().Match(row)
}

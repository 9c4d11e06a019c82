package main

import (
	"fmt"
	"regexp"

	"github.com/spf13/cobra"
)

// usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// invalidFlag is worded as cobra words a value of the wrong type, so that all such mistakes read alike.
func invalidFlag(cmd *cobra.Command, name, want string) error {
	flag := cmd.Flag(name)

	spelling := "--" + name
	if flag.Shorthand != "" {
		spelling = "-" + flag.Shorthand + ", " + spelling
	}
	return usagef("invalid argument %.80q for %q flag: want %s", flag.Value, spelling, want)
}

// isGivenEmpty is true of --name="", which is mostly an unset variable in a script.
func isGivenEmpty(cmd *cobra.Command, name string) bool {
	return cmd.Flag(name).Changed && cmd.Flag(name).Value.String() == ""
}

// cobraPhrases are those of its errors that are written for programmers. They have no types to tell them by.
var cobraPhrases = []struct{ pattern, plain string }{
	{`^(accepts|requires) .* received 0$`, "an argument is missing"},
	{`^accepts .* received \d+$`, "there are too many arguments"},
	{`^required flag\(s\) "([^"]+)" not set$`, "--$1 is required"},
	{`^at least one of the flags in the group \[(\S+) (\S+)\] is required$`, "--$1 or --$2 is required"},
	{`^if any flags in the group .*; \[(\S+) ([^ \]]+).* were all set$`, "--$1 and --$2 cannot be used together"},
	{`strconv\.Parse(Int|Uint): .*: invalid syntax$`, "want a whole number"},
	{`strconv\.Parse(Int|Uint): .*: value out of range$`, "the number is out of range"},
	{`(?s) for "provenance"\s+Did you mean this\?.*\s(\S+)\s*$`, "; did you mean 'provenance $1'?"},
}

func inPlainWords(message string) string {
	for _, phrase := range cobraPhrases {
		message = regexp.MustCompile(phrase.pattern).ReplaceAllString(message, phrase.plain)
	}
	return message
}

func usageHint(cmd *cobra.Command) string {
	help := fmt.Sprintf("see '%s --help'", cmd.CommandPath())
	if !cmd.HasParent() || cmd.HasSubCommands() {
		return help
	}
	return help + "; the usage is: " + cmd.UseLine()
}

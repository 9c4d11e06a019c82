package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// wrapHelp makes every command's help fit the terminal. In a pipe it stays as it is written.
func wrapHelp(root *cobra.Command) {
	printHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		terminal := stdoutTerminal()
		if terminal.Wrap(cmd.Long) != cmd.Long {
			cmd.Long = joinParagraphs(cmd.Long)
		}

		var help strings.Builder
		out := cmd.OutOrStdout()
		cmd.SetOut(&help)
		printHelp(cmd, args)
		cmd.SetOut(out)

		fmt.Fprint(out, terminal.Wrap(help.String()))
	})
}

// joinParagraphs puts each paragraph on one line, to be wrapped anew. Indented lines stay apart.
func joinParagraphs(text string) string {
	isProse := func(line string) bool { return line != "" && !strings.HasPrefix(line, " ") }

	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if last := len(lines) - 1; last >= 0 && isProse(lines[last]) && isProse(line) {
			lines[last] += " " + line
		} else {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

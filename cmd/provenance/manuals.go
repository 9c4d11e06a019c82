//go:build manuals

package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// A release runs this command once. The build tag keeps its libraries out of the binary that hooks start.
func init() { commands = append(commands, newManualsCommand) }

func newManualsCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:    "manuals DIR",
		Short:  "Write the man pages to DIR/man and the completions to DIR/completions",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			man := filepath.Join(args[0], "man")
			completions := filepath.Join(args[0], "completions")
			header := &doc.GenManHeader{Section: "1", Source: "provenance", Manual: "provenance manual"}

			root := cmd.Root()
			root.DisableAutoGenTag = true
			helpToMarkdown(root)
			return errors.Join(
				os.MkdirAll(man, 0o755),
				doc.GenManTree(root, header, man),
				os.MkdirAll(completions, 0o755),
				root.GenBashCompletionFileV2(filepath.Join(completions, "provenance.bash"), true),
				root.GenZshCompletionFile(filepath.Join(completions, "_provenance")),
				root.GenFishCompletionFile(filepath.Join(completions, "provenance.fish"), true),
				root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "provenance.ps1")),
			)
		},
	}
}

// helpToMarkdown keeps the layout of help texts, which are plain text, when the generator reads them as Markdown.
func helpToMarkdown(cmd *cobra.Command) {
	escape := strings.NewReplacer(`\`, `\\`, "<", `\<`, "*", `\*`, "_", `\_`)
	paragraphs := strings.Split(cmd.Long, "\n\n")
	for i, paragraph := range paragraphs {
		if strings.Contains("\n"+paragraph, "\n  ") {
			paragraphs[i] = "```\n" + paragraph + "\n```"
		} else {
			paragraphs[i] = escape.Replace(paragraph)
		}
	}
	cmd.Long = strings.Join(paragraphs, "\n\n")
	for _, child := range cmd.Commands() {
		helpToMarkdown(child)
	}
}

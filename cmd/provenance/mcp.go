package main

import (
	"github.com/spf13/cobra"

	"provenance/internal/ui/server"
)

func init() { commands = append(commands, newMCPCommand) }

func newMCPCommand(app *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "mcp",
		GroupID: groupIntegrate,
		Short:   "Let an agent look up commits and read sessions, over MCP",
		Long: `Run a Model Context Protocol server on standard input and output. An agent starts it.

Its tools are read-only, and their answers redacted and paged. They see the sessions that ran in
this repository and its worktrees, and those that were shared with it.`,
		Example: `  claude mcp add --scope user provenance -- provenance mcp
  codex mcp add provenance -- provenance mcp`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			backend := server.Backend{Service: app.service(cmd.Context()), Version: version()}
			return backend.MCP(all).Run(cmd.Context(), server.LineTransport(cmd.InOrStdin(), cmd.OutOrStdout()))
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "see the sessions of every directory on this machine")
	app.addNoFetchFlag(cmd)
	return cmd
}

package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"provenance/internal/report"
	"provenance/internal/setup"
)

func init() { commands = append(commands, newUninstallCommand) }

func newUninstallCommand(app *app) *cobra.Command {
	var installation setup.Installation
	cmd := &cobra.Command{
		Use:     "uninstall",
		GroupID: groupSetUp,
		Short:   "Remove the hooks, and put back what was there",
		Long: `Undo 'provenance install'. The agents' extensions go with the last installation.
Commits keep their trailers, and 'provenance show' goes on reading them.`,
		Example: `  provenance uninstall
  provenance uninstall --global`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			installation.Agents = hookAgents()
			changes, err := installation.Uninstall(cmd.Context())
			if err := errors.Join(err, printText(func(p *report.Printer) { p.Changes(changes) })); err != nil {
				return err
			}
			settings, err := app.settings(cmd.Context())
			if err != nil {
				return err
			}
			summary := "Nothing to remove."
			if slices.ContainsFunc(changes, func(change setup.Change) bool { return change.Action != "kept" }) {
				summary = "Uninstalled."
			}
			switch stillInstalled := len(settings["binary"]) > 0; {
			case stillInstalled && installation.Global:
				summary += " This repository has an installation of its own: 'provenance uninstall' removes it."
			case stillInstalled:
				summary += " The global installation still stamps commits here: 'provenance uninstall --global' removes it."
			}
			_, err = fmt.Println(summary)
			return err
		},
	}
	cmd.Flags().BoolVar(&installation.Global, "global", false, "undo 'provenance install --global'")
	return cmd
}

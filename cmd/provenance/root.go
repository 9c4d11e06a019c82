package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// The groups of the top-level help.
const (
	groupInvestigate = "investigate"
	groupExplore     = "explore"
	groupSetUp       = "setup"
	groupIntegrate   = "integrate"
)

// commands is filled by each command's own file.
var commands []func(*app) *cobra.Command

func newRootCommand(app *app) *cobra.Command {
	var directories []string
	root := &cobra.Command{
		Use:   "provenance",
		Short: "Go from a commit to the coding-agent session that made it",
		Example: `  provenance demo         see it work, with no agent and nothing installed
  provenance setup        stamp agents' commits from now on, and share as your team proposes
  provenance show HEAD    who made this commit, asked what, after which checks`,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			// cobra would check these only after this function, when errors are no longer usage errors.
			if err := cmd.ValidateRequiredFlags(); err != nil {
				return err
			}
			if err := cmd.ValidateFlagGroups(); err != nil {
				return err
			}
			app.started = true

			for _, directory := range directories {
				if err := os.Chdir(directory); err != nil {
					return fmt.Errorf("-C: %w", err)
				}
			}
			return nil
		},
	}
	root.PersistentFlags().StringArrayVarP(&directories, "chdir", "C", nil, "run as if started in `DIR`")

	root.AddGroup(
		&cobra.Group{ID: groupInvestigate, Title: "Investigate:"},
		&cobra.Group{ID: groupExplore, Title: "Explore:"},
		&cobra.Group{ID: groupSetUp, Title: "Set up:"},
		&cobra.Group{ID: groupIntegrate, Title: "Integrate:"},
	)
	for _, newCommand := range commands {
		root.AddCommand(newCommand(app))
	}
	wrapHelp(root)
	return root
}

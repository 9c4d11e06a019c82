package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

//go:generate go test -count=1 -run TestTheReferenceIsCurrent|TestTheGuideShowsRealOutput . -update

// The groups of the top-level help. The first two fill its first screen.
const (
	groupSetUp       = "setup"
	groupInvestigate = "investigate"
	groupExplore     = "explore"
	groupManage      = "manage"
	groupIntegrate   = "integrate"
)

// commands is filled by each command's own file.
var commands []func(*app) *cobra.Command

func newRootCommand(app *app) *cobra.Command {
	var directories []string
	root := &cobra.Command{
		Use:           "provenance",
		Short:         "Find the coding-agent session behind a commit, a line or a failing test",
		Version:       version(),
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
		&cobra.Group{ID: groupSetUp, Title: "Get started:"},
		&cobra.Group{ID: groupInvestigate, Title: "Every day:"},
		&cobra.Group{ID: groupExplore, Title: "Explore sessions and history:"},
		&cobra.Group{ID: groupManage, Title: "Manage:"},
		&cobra.Group{ID: groupIntegrate, Title: "For scripts, CI jobs and agents:"},
	)
	root.SetHelpCommandGroupID(groupManage)
	root.SetCompletionCommandGroupID(groupManage)
	for _, newCommand := range commands {
		root.AddCommand(newCommand(app))
	}
	wrapHelp(root)
	return root
}

package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"provenance/internal/git"
	"provenance/internal/setup"
	"provenance/internal/share/publish"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newUninstallCommand) }

func newUninstallCommand(app *app) *cobra.Command {
	var global bool
	cmd := &cobra.Command{
		Use:     "uninstall",
		GroupID: groupManage,
		Short:   "Undo the setup, and put back what was there",
		Long: `Remove this repository's hooks and turn its sharing off. With --global, undo what covers your other
repositories and new clones instead. The agents' extensions and skill are removed with the last
installation. Your own settings, the archive and the trailers in commits stay.`,
		Example: `  provenance uninstall
  provenance uninstall --global`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			installation := fullInstallation()
			installation.Global = global
			changes, err := installation.Uninstall(cmd.Context())
			if !errors.Is(err, git.ErrNoRepository) {
				more, leaveErr := app.leaveSharing(cmd.Context(), installation.Global)
				changes = append(changes, more...)
				err = errors.Join(err, leaveErr)
			}
			if err := errors.Join(err, printText(func(p *report.Printer) { p.Changes(changes) })); err != nil {
				return err
			}

			summary := "Nothing to remove."
			if slices.ContainsFunc(changes, func(change setup.Change) bool { return change.Action != "kept" }) {
				summary = "Uninstalled."
			}
			left, err := app.whatIsLeft(cmd.Context(), installation)
			if err != nil {
				return err
			}
			return say(strings.TrimSpace(summary + " " + left))
		},
	}
	cmd.Flags().BoolVar(&global, "global", false, "undo the global part of the setup")
	return cmd
}

// whatIsLeft names another installation that still works after one was removed, or returns "".
func (a *app) whatIsLeft(ctx context.Context, removed setup.Installation) (string, error) {
	settings, err := a.service(ctx).Settings()
	if err != nil {
		return "", err
	}
	isCovered, err := removed.CoversEveryRepository(ctx)
	if err != nil {
		return "", err
	}

	switch stillInstalled := len(settings["binary"]) > 0; {
	case stillInstalled && removed.Global:
		return "This repository has an installation of its own: 'provenance uninstall' removes it.", nil
	case isCovered:
		return "The global installation still stamps commits here: 'provenance uninstall --global' removes it.", nil
	case stillInstalled:
		return "New clones still get the hooks: 'provenance uninstall --global' stops that.", nil
	default:
		return "", nil
	}
}

// leaveSharing turns sharing off, or a later installation would publish again unasked.
// It also names the settings that stay.
func (a *app) leaveSharing(ctx context.Context, global bool) (changes []setup.Change, err error) {
	withdrawn, err := a.withdrawFromNewClones(ctx, global)
	if err != nil {
		return nil, err
	}
	if withdrawn {
		changes = append(changes, setup.Change{Action: "stopped", Target: "sharing from new clones"})
	}

	settings, err := a.repo.Settings(ctx)
	switch {
	case err != nil:
		return nil, err
	case publish.MayBeEnabled(settings) && global:
		changes = append(changes, setup.Change{
			Action: "kept", Target: "sharing",
			Note: "it is this repository's own; " +
				"'provenance share disable' turns it off and removes .git/provenance/share",
		})
	case publish.MayBeEnabled(settings):
		sharer, err := publish.Open(ctx, a.repo)
		if err == nil {
			err = sharer.Disable(ctx)
		}
		if err != nil {
			return nil, fmt.Errorf("turn sharing off: %w", err)
		}
		changes = append(changes, setup.Change{
			Action: "stopped", Target: "sharing",
			Note: "what is published stays; 'provenance share forget ID' withdraws a session",
		})
	}

	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if !isManagedSetting(name) {
			changes = append(changes, setup.Change{
				Action: "kept", Target: "provenance." + name, Note: "your setting, in git config",
			})
		}
	}
	return changes, nil
}

func (a *app) withdrawFromNewClones(ctx context.Context, everyRepository bool) (bool, error) {
	if everyRepository {
		return publish.WithdrawFromAllNewClones()
	}

	sharer, err := publish.Open(ctx, a.repo)
	if err != nil {
		return false, err
	}
	return sharer.WithdrawFromNewClones(ctx)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/setup"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newInstallCommand) }

func newInstallCommand(*app) *cobra.Command {
	var installation setup.Installation
	cmd := &cobra.Command{
		Use:     "install",
		GroupID: groupIntegrate,
		Short:   "Install only the hooks and extensions, without asking",
		Long: `Install this repository's git hooks and the agents' extensions, for a script. This is the part of
'provenance setup' that stamps commits. It fails if the hooks do not work.`,
		Example: `  provenance install
  provenance install --global`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			installation.Agents = hookAgents()
			changed, err := install(cmd.Context(), installation)
			if err != nil {
				return err
			}

			where := "this repository"
			if installation.Global {
				where = "all of your repositories"
			}
			return say(installSummary(where, changed))
		},
	}
	cmd.Flags().BoolVar(&installation.Global, "global", false, "install for all of your repositories, which needs git 2.54")
	return cmd
}

// install makes the installations, lists each change, and then tries the hooks.
func install(ctx context.Context, installations ...setup.Installation) (changed bool, err error) {
	binary, err := lastingPath()
	if err != nil {
		return false, err
	}

	for _, installation := range installations {
		installation.Binary = binary
		changes, err := installation.Install(ctx)
		if err := errors.Join(err, printText(func(p *report.Printer) { p.Changes(changes) })); err != nil {
			return false, err
		}
		changed = changed || len(changes) > 0
	}

	findings, err := installations[len(installations)-1].Check(ctx)
	if err != nil {
		return false, err
	}

	saysTheSame := func(a, b setup.Finding) bool { return a.Detail == b.Detail }
	for _, finding := range slices.CompactFunc(findings, saysTheSame) {
		switch finding.Status {
		case setup.Fault:
			err := fmt.Errorf("the installation does not work: %s: %s", finding.Subject, finding.Detail)
			return false, hint.Wrap(err, "%s", finding.Fix)
		case setup.Warning:
			warn(finding.Detail + "; " + finding.Fix)
		}
	}

	if strings.Contains(binary, "go-build") {
		warn("the hooks start a temporary build of 'go run'; run install.sh, and then 'provenance setup'")
	}
	return changed, nil
}

func installSummary(where string, changed bool) string {
	if !changed {
		return "Already installed: agents' commits in " + where + " are stamped."
	}
	return "Agents' commits in " + where + " are stamped from now on. Restart any agent that is running."
}

// lastingPath returns this program's path. It prefers the name on the PATH, which a package
// manager keeps across upgrades, to the versioned file behind it.
func lastingPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	onPath, _ := exec.LookPath("provenance") // then it is not the same file
	if files.IsSame(self, onPath) {
		return filepath.Abs(onPath)
	}
	return self, nil
}

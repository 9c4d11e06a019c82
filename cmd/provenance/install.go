package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"provenance/internal/hint"
	"provenance/internal/report"
	"provenance/internal/setup"
)

func init() { commands = append(commands, newInstallCommand) }

func newInstallCommand(*app) *cobra.Command {
	var installation setup.Installation
	cmd := &cobra.Command{
		Use:     "install",
		GroupID: groupSetUp,
		Short:   "Stamp agents' commits with their session from now on",
		Long: `Set up the git hooks of this repository, and the extensions that omp, pi and opencode 1.x need.
Your own hooks, husky, lefthook and pre-commit go on working. Each change is listed, and the
hooks are then tried: if commits would not be stamped, the command fails.`,
		Example: `  provenance install
  provenance install --global`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			installation.Agents = hookAgents()
			if installation.Binary, err = lastingPath(); err != nil {
				return err
			}
			changes, err := installation.Install(cmd.Context())
			if err := errors.Join(err, printText(func(p *report.Printer) { p.Changes(changes) })); err != nil {
				return err
			}
			findings, err := installation.Check(cmd.Context())
			if err != nil {
				return err
			}
			for _, finding := range findings {
				switch finding.Status {
				case setup.Fault:
					return hint.Wrap(fmt.Errorf("the installation does not work: %s: %s", finding.Subject, finding.Detail), "%s", finding.Cure)
				case setup.Warning:
					warn(finding.Detail + "; " + finding.Cure)
				}
			}
			if strings.Contains(installation.Binary, "go-build") {
				warn("the hooks start a temporary build of 'go run'; run install.sh, then 'provenance install' again")
			}
			_, err = fmt.Println(installSummary(installation.Global, len(changes) > 0))
			return err
		},
	}
	cmd.Flags().BoolVar(&installation.Global, "global", false, "for all of your repositories (needs git 2.54)")
	return cmd
}

func installSummary(global, changed bool) string {
	where := "this repository"
	if global {
		where = "all of your repositories"
	}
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
	a, errA := os.Stat(self)
	b, errB := os.Stat(onPath)
	if errA == nil && errB == nil && os.SameFile(a, b) {
		return filepath.Abs(onPath)
	}
	return self, nil
}

package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func init() { commands = append(commands, newVersionCommand) }

// linkedVersion is set by install.sh and by release builds.
var linkedVersion string

// version returns the release or commit that this binary was built from, or "unknown".
func version() string {
	if linkedVersion != "" {
		return linkedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "unknown"
}

func newVersionCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		GroupID: groupManage,
		Short:   "Print the version",
		Long: `Print the release or commit that this binary was built from. The version ends in "dirty" if the
checkout had uncommitted changes, and is "unknown" after go run.`,
		Example:           "  provenance version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "provenance %s (%s %s/%s)\n",
				version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	}
}

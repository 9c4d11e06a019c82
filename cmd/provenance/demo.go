package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"provenance/internal/setup/demo"
)

func init() { commands = append(commands, newDemoCommand) }

func newDemoCommand(*app) *cobra.Command {
	var dir string
	var prove bool
	cmd := &cobra.Command{
		Use:     "demo",
		GroupID: groupSetUp,
		Short:   "Try it on a throwaway repository",
		Long: `Replay a recorded omp session into a throwaway home and repository, show its last commit, and prove
which edit broke a test. It needs git, and Go for the proof, but no agent or network. It reads none
of your settings, and writes only to its own directory and to GOCACHE, if that is set.`,
		Example: `  provenance demo
  provenance demo --dir /tmp/try`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := demo.NewHome(dir)
			if err != nil {
				return err
			}

			// The first go test in a new home is slow, and --dir is for those who want a place to try things.
			if !cmd.Flags().Changed("bisect") {
				_, err := exec.LookPath("go")
				hasGo := err == nil
				prove = dir == "" && hasGo
			}
			return runDemo(cmd.Context(), home, prove, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "",
		"make the demo in `DIR`, which must be new or empty (default: a temporary directory)")
	cmd.Flags().BoolVar(&prove, "bisect", false,
		"end with the proof (default: yes, if Go is installed and there is no --dir)")
	cobra.CheckErr(cmd.MarkFlagDirname("dir"))
	return cmd
}

func runDemo(ctx context.Context, home demo.Home, prove bool, out io.Writer) error {
	if err := home.Unpack(ctx); err != nil {
		return err
	}
	if err := runInDemo(ctx, home, io.Discard, "install"); err != nil {
		return err
	}
	if err := home.Replay(ctx); err != nil {
		return err
	}

	log, err := os.ReadFile(home.Log())
	if err != nil {
		return err
	}
	fmt.Fprint(out, "omp and its subagents made three commits in a small shop, and now CI is red.\n\n")
	fmt.Fprintf(out, "$ cat ci.log\n%s", log)

	fmt.Fprint(out, "\n$ provenance show\n")
	if err := runInDemo(ctx, home, out, "show"); err != nil {
		return err
	}

	if prove {
		const line = "bisect -- go test ./..."
		fmt.Fprint(out, "\nThat is what the session did. Running the tests proves what broke them.\n\n")
		fmt.Fprintln(out, "$ provenance", line)
		if err := runInDemo(ctx, home, out, line); err != nil {
			return err
		}
	}
	return suggestDemoCommands(home, out)
}

// runInDemo runs the demo's copy of this program with the words of line.
func runInDemo(ctx context.Context, home demo.Home, stdout io.Writer, line string) error {
	cmd := exec.CommandContext(ctx, home.Command(), strings.Fields(line)...)
	cmd.Dir = home.Repository()
	cmd.Stdout = stdout
	cmd.Stderr = os.Stderr
	// Bisect must get to remove its worktree.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }

	if err := cmd.Run(); err != nil {
		return fmt.Errorf("run %s in the demo: %w", line, err)
	}
	return nil
}

func suggestDemoCommands(home demo.Home, out io.Writer) error {
	script, err := syntax.Quote(home.EnterScript(), syntax.LangPOSIX)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, `
To look around, start a shell in the demo:

  %s

  provenance triage --log ci.log       from the red log to the edit
  provenance bisect -- go test ./...   the proof, by running the tests
  provenance blame tax/round.go:14     why a line is there
  provenance diff origin/main..HEAD    each change under its request
  provenance transcript HEAD           the steps before the commit
  provenance serve                     all of this in a browser
  git log                              the trailers that the hook added

When you are done, exit that shell and delete %s
To use provenance in a repository of yours, run 'provenance setup' there.
`, script, home)
	return err
}

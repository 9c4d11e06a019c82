package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/diagnose/bisect"
	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/ui/report"
	"provenance/resolver"
)

func init() { commands = append(commands, newBisectCommand) }

func newBisectCommand(app *app) *cobra.Command {
	var output output
	var request bisect.Request
	var subject subjectFlags
	var htmlFile string
	cmd := &cobra.Command{
		Use:     "bisect [A..B] [flags] -- COMMAND...",
		GroupID: groupInvestigate,
		Short:   "Prove which commit and edit broke a test, by running it",
		Long: `Run COMMAND on commits of a range, the most suspect first, and give each failing test a verdict:
commit, uncommitted, before-range, flaky, not-reproduced or undecided. Then take back parts of a guilty
commit, to find the smallest whose removal makes the test pass, and name its edit and request.

COMMAND runs first in your checkout, and then in a temporary worktree that gets its ignored files and
submodules. Uncommitted changes count as one more commit, and a new test is carried back over the range.
A commit that does not build is skipped. If the output is not recognised, the exit code decides,
as for git bisect run: 0 passes, 125 skips, and others fail.

The range defaults to that of the run with --ci, to the CI job's pull request or push, or else to the
unpushed commits. If a failure is older than a range that was only a guess, the search goes further back.`,
		Example: `  provenance bisect -- go test ./...
  provenance bisect --ci -- go test ./...
  provenance bisect v1.4..HEAD --setup 'npm ci' -- npm test
  provenance bisect --log ci.log --in-place --format markdown -- pytest -q`,
		Args:              checkBisectArguments,
		ValidArgsFunction: completeFirst(app.completeCommits),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if request.Timeout <= 0 && cmd.Flags().Changed("timeout") {
				return invalidFlag(cmd, "timeout", "a time above zero, as in 90s or 10m")
			}
			request.Command = args[cmd.ArgsLenAtDash():]
			if request.Subject, err = subject.request(app, args[:cmd.ArgsLenAtDash()]); err != nil {
				return err
			}

			answer, err := app.bisect(cmd.Context(), request, isInJob() || (!output.json && !output.isText()))
			for _, warning := range answer.Warnings {
				warn(warning)
			}
			if err != nil {
				return err
			}
			warnOfDamage(resolver.Report{Commits: answer.Commits})
			return output.writeBisect(cmd.Context(), app, answer, htmlFile)
		},
	}

	flags := cmd.Flags()
	subject.addFlags(cmd, "also judge the failures in `FILE`, or on standard input for -; may be repeated")
	flags.StringVar(&request.Setup, "setup", "", "run `CMD` with sh after each checkout, as to install dependencies")
	flags.BoolVar(&request.InPlace, "in-place", false, "run in this checkout, which must have no uncommitted changes")
	flags.DurationVar(&request.Timeout, "timeout", 0,
		"end a run after `D`, such as 90s (default: ten times the first runs, and at least 2m)")
	flags.StringVar(&htmlFile, "html", "", "also write the HTML report to `FILE`")
	output.addFlags(cmd)
	app.addNoFetchFlag(cmd)
	return cmd
}

func checkBisectArguments(cmd *cobra.Command, args []string) error {
	const example = "as in: provenance bisect main..HEAD -- go test ./..."

	switch dash := cmd.ArgsLenAtDash(); {
	case dash < 0 || dash == len(args):
		return hint.Wrap(errors.New("no command to run"), "give it after --, "+example)
	case dash > 2 || (dash == 2 && !cmd.Flags().Changed("ci")):
		return hint.Wrap(fmt.Errorf("one range may stand before --, but there are %d words", dash), example)
	}
	return nil
}

// bisect shows its progress, which it redacts if the report will be.
func (a *app) bisect(ctx context.Context, request bisect.Request, redacted bool) (bisect.Report, error) {
	// The command has a session of its own, and would outlive a terminal that is closed, or Ctrl-\.
	running, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()

	r, err := a.request(ctx)
	if err != nil {
		return bisect.Report{}, err
	}
	gate, err := a.gate(ctx)
	if err != nil {
		return bisect.Report{}, err
	}
	request.Progress = func(progress bisect.Progress) {
		if redacted {
			progress = privacy.Redacted(ctx, gate, progress)
		}
		fmt.Fprint(os.Stderr, report.BisectProgress(progress))
	}

	a.mustFinish.Lock()
	defer a.mustFinish.Unlock()

	if notice, err := git.RestoreCheckout(ctx, a.repo); err != nil {
		return bisect.Report{}, err
	} else if notice != "" {
		warn(notice)
	}
	return bisect.Run(running, r.Resolver, request)
}

func (o *output) writeBisect(ctx context.Context, app *app, answer bisect.Report, htmlFile string) error {
	if o.public {
		answer = privacy.For(privacy.Public, answer)
	}
	printed, err := forJobLog(ctx, app, answer)
	if err != nil {
		return err
	}
	gate, err := app.gate(ctx)
	if err != nil {
		return err
	}

	rules := app.service(ctx).Rules()
	switch {
	case o.json:
		err = report.JSON(os.Stdout, printed, true)
	case o.format == "markdown":
		err = report.BisectMarkdown(ctx, os.Stdout, gate, answer)
	case o.format == "html":
		err = report.BisectHTML(ctx, os.Stdout, gate, rules, answer)
	default:
		err = printText(func(p *report.Printer) { p.Bisect(printed) })
	}
	if err != nil || htmlFile == "" {
		return err
	}

	// A second form from --format would cost all the runs again.
	var page bytes.Buffer
	if err := report.BisectHTML(ctx, &page, gate, rules, answer); err != nil {
		return err
	}
	return files.Create(htmlFile, page.Bytes(), 0o644)
}

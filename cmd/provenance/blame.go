package main

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/diagnose/triage"
	"provenance/internal/history/agenttrace"
	"provenance/internal/ui/report"
	"provenance/resolver"
)

func init() { commands = append(commands, newBlameCommand) }

const agentTraceFormat = "agent-trace"

func newBlameCommand(app *app) *cobra.Command {
	var asJSON bool
	var format string
	cmd := &cobra.Command{
		Use:     "blame FILE[:LINE | :FIRST-LAST]",
		GroupID: groupInvestigate,
		Short:   "Show the commit, session and edit behind each line",
		Long: `Show, for each line of a file, the commit and the agent's step that wrote it.
For one line, also show that edit and what the agent had been asked.
Renames are followed, and commits that changed only white space are looked through.

For one line, exits with 3 if its commit is not traced, and with 4 if no session's transcript can be had.`,
		Example: `  provenance blame tax/round.go
  provenance blame tax/round.go:10-20
  provenance blame tax/round.go:12
  provenance blame tax/round.go --format agent-trace`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if format != "text" && format != agentTraceFormat {
				return invalidFlag(cmd, "format", "text or "+agentTraceFormat)
			}
			lines, isOneLine, err := parseFileLines(args[0])
			if err != nil {
				return err
			}
			r, err := app.resolver(cmd.Context())
			if err != nil {
				return err
			}

			switch {
			case format == agentTraceFormat:
				return writeAgentTrace(cmd.Context(), app, r, lines)
			case isOneLine:
				return blameLine(cmd.Context(), r, args[0], asJSON)
			default:
				return blameFile(cmd.Context(), r, lines, asJSON)
			}
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&format, "format", "text",
		"print `FORMAT`: text, or an agent-trace record of the file at HEAD")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	completeFlag(cmd, "format", oneOf("text", agentTraceFormat))
	app.addNoFetchFlag(cmd)
	return cmd
}

// parseFileLines reads FILE, FILE:FIRST-LAST, or FILE:LINE with the column that compilers add.
func parseFileLines(argument string) (lines resolver.FileLines, isOneLine bool, err error) {
	match := regexp.MustCompile(`^(.+?):(-?\d+)(?:-(\d+)|(?::\d+)?:?)$`).FindStringSubmatch(argument)
	if match == nil || files.Exists(argument) {
		return resolver.FileLines{File: argument}, false, nil
	}

	lines.File = match[1]
	lines.First, _ = strconv.Atoi(match[2]) // what is too long for a number is out of range below
	lines.Last = lines.First
	if match[3] != "" {
		lines.Last, _ = strconv.Atoi(match[3])
	}

	if lines.First < 1 || lines.Last < lines.First || lines.Last > 999_999_999 {
		err := usagef("%.200q is not FILE:LINE or FILE:FIRST-LAST", argument)
		return lines, false, hint.Wrap(err, "lines count from 1, as in tax/round.go:12 or tax/round.go:10-20")
	}
	return lines, match[3] == "", nil
}

func blameLine(ctx context.Context, r *resolver.Resolver, place string, asJSON bool) error {
	answer, err := triage.Blame(ctx, r, place)
	if errors.Is(err, triage.ErrNoPlace) {
		return usageError{err}
	}
	if err != nil {
		return err
	}

	warnOfDamage(answer.Traced)
	if err := printJSONOrText(asJSON, answer, func(p *report.Printer) { p.Blame(answer) }); err != nil {
		return err
	}
	return statusAfter(answer.Traced, !asJSON, false)
}

func blameFile(ctx context.Context, r *resolver.Resolver, lines resolver.FileLines, asJSON bool) error {
	blame, err := r.Blame(ctx, lines)
	if err != nil {
		return err
	}

	if err := printJSONOrText(asJSON, blame, func(p *report.Printer) { p.BlameFile(blame, lines.File) }); err != nil {
		return err
	}
	warnOfMissing(blame.Commits)
	return searchStatus(blame.Commits)
}

// writeAgentTrace describes the file at HEAD, since the format counts lines at a revision.
func writeAgentTrace(ctx context.Context, app *app, r *resolver.Resolver, lines resolver.FileLines) error {
	head, err := app.repo.Select(ctx, "HEAD")
	if err != nil {
		return err
	}
	lines.Revision = head[0].SHA

	blame, err := r.Blame(ctx, lines)
	if err != nil {
		return err
	}

	// One record a line, so that those of several files can be appended to one another.
	if err := report.JSON(os.Stdout, agenttrace.New(blame, lines.Revision, version()), false); err != nil {
		return err
	}
	warnOfMissing(blame.Commits)
	return searchStatus(blame.Commits)
}

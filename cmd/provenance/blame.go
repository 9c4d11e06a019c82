package main

import (
	"cmp"
	"context"
	"os"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/diagnose/triage"
	"provenance/internal/history/agenttrace"
	"provenance/internal/service"
	"provenance/internal/ui/report"
	"provenance/resolver"
)

func init() { commands = append(commands, newBlameCommand) }

const agentTraceFormat = "agent-trace"

func newBlameCommand(app *app) *cobra.Command {
	var asJSON bool
	var format string
	cmd := &cobra.Command{
		Use:        "blame [REV] FILE[:LINE | :FIRST-LAST | :NAME]",
		GroupID:    groupInvestigate,
		SuggestFor: []string{"why"},
		Short:      "Show which session wrote a line, and why",
		Long: `Show the commit and the agent's step behind each line of a file, even an uncommitted one. For one
line, also quote the request, the edit and the agent's explanation. For a range of lines, or the
NAME of a function or a type, quote the requests that wrote most of it.`,
		Example: `  provenance blame tax/round.go:14
  provenance blame tax/round.go:Due
  provenance blame v1.2 tax/round.go:10-20
  provenance blame tax/round.go --format agent-trace`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if format != "text" && format != agentTraceFormat {
				return invalidFlag(cmd, "format", "text or "+agentTraceFormat)
			}
			lines, isOneLine, err := parseFileLines(args[len(args)-1])
			if err != nil {
				return err
			}
			if len(args) == 2 {
				lines.Revision = args[0]
			}
			r, err := app.request(cmd.Context())
			if err != nil {
				return err
			}

			switch {
			case format == agentTraceFormat:
				return writeAgentTrace(cmd.Context(), app, r, lines)
			case isOneLine:
				return blameLine(cmd.Context(), app, r, lines, asJSON)
			default:
				return blameFile(cmd.Context(), app, r, lines, asJSON)
			}
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&format, "format", "text",
		"the `FORMAT`: text, or agent-trace for an Agent Trace 0.1.0 record")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	completeFlag(cmd, "format", oneOf("text", agentTraceFormat))
	app.addNoFetchFlag(cmd)
	return cmd
}

// parseFileLines reads FILE, FILE:NAME, FILE:FIRST-LAST, or FILE:LINE with the column that compilers add.
func parseFileLines(argument string) (lines resolver.FileLines, isOneLine bool, err error) {
	match := regexp.MustCompile(`^(.+?):(-?\d+)(?:-(\d+)|(?::\d+)?:?)$`).FindStringSubmatch(argument)
	named := regexp.MustCompile(`^(.{2,}):([\pL_$][\pL\pN_$.]*)$`).FindStringSubmatch(argument)
	if named != nil && !files.Exists(argument) {
		return resolver.FileLines{File: named[1], Find: triage.Definition(named[1], named[2])}, false, nil
	}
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

func blameLine(ctx context.Context, app *app, r *service.Request, lines resolver.FileLines, asJSON bool) error {
	answer, err := r.Why(ctx, lines)
	if err == nil {
		answer, err = forJobLog(ctx, app, answer)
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

func blameFile(ctx context.Context, app *app, r *service.Request, lines resolver.FileLines, asJSON bool) error {
	blame, err := r.Blame(ctx, lines)
	if err == nil {
		blame, err = forJobLog(ctx, app, blame)
	}
	if err != nil {
		return err
	}

	if err := printJSONOrText(asJSON, blame, func(p *report.Printer) { p.BlameFile(blame, lines.File) }); err != nil {
		return err
	}
	warnOfMissing(blame.Commits)
	return searchStatus(blame.Commits)
}

// writeAgentTrace describes the file at HEAD by default, since the format counts lines at a revision.
func writeAgentTrace(ctx context.Context, app *app, r *service.Request, lines resolver.FileLines) error {
	head, err := app.repo.Select(ctx, cmp.Or(lines.Revision, "HEAD"))
	if err != nil {
		return err
	}
	if len(head) != 1 {
		return usagef("%.200q is not one commit", lines.Revision)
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

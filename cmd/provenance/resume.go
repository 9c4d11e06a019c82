package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"provenance/agent"
	"provenance/internal/base/files"
	"provenance/internal/session/archive"
	"provenance/internal/ui/picker"
	"provenance/internal/ui/report"
	"provenance/resolver"
)

func init() { commands = append(commands, newResumeCommand) }

type resumeFlags struct {
	newest, printOnly, fork bool
	finding, agent          string
}

func newResumeCommand(app *app) *cobra.Command {
	var flags resumeFlags
	cmd := &cobra.Command{
		Use:     "resume [ID | REV]",
		GroupID: groupInvestigate,
		Short:   "Continue the work on a commit or a session in an agent",
		Long: `Continue the root session in its own agent and directory. A subagent's id leads to its root.
With no argument, choose from a list.

If the session cannot be continued, because it is a teammate's, is only in the archive or ran in a directory
that is gone, start a new one here. Its first prompt is a brief of under 8 KB: the requests, the
reasons, the change, what was tested, and how to read more.

--prompt adds a finding, such as a failing test or the report of bisect, which the agent is asked to
check and fix. The finding and the brief are redacted and quoted as data. The agent's permission
prompts stay as you have set them.`,
		Example: `  provenance resume HEAD
  provenance resume --continue
  provenance resume 6ba2a75 --agent codex --prompt 'TestRounding fails'
  provenance resume HEAD --fork --print --prompt - < finding.md`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFirst(app.completeCommits, app.completeSessions),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if flags.agent != "" && !slices.Contains(agent.Names(), flags.agent) {
				return invalidFlag(cmd, "agent", "one of "+strings.Join(agent.Names(), ", "))
			}
			if cmd.Flags().Changed("prompt") {
				if flags.finding, err = findingOf(flags.finding); err != nil {
					return err
				}
			}

			launch, err := flags.launch(cmd.Context(), app, args)
			switch {
			case errors.Is(err, picker.ErrCancelled):
				return exitStatus(exitInterrupted)
			case err != nil:
				return err
			case flags.printOnly:
				return launch.print()
			}
			app.close()
			return launch.start()
		},
	}
	cmd.Flags().BoolVarP(&flags.newest, "continue", "c", false, "take this repository's newest root session")
	cmd.Flags().BoolVar(&flags.printOnly, "print", false, "only print the command")
	cmd.Flags().StringVar(&flags.finding, "prompt", "", "hand over a finding: `TEXT`, or standard input for -")
	cmd.Flags().BoolVar(&flags.fork, "fork", false, "continue in a copy, and leave the session as it is")
	cmd.Flags().StringVar(&flags.agent, "agent", "", "continue in the agent `NAME`, with a brief unless the session is its own")
	completeFlag(cmd, "agent", oneOf(agent.Names()...))
	app.addNoFetchFlag(cmd)
	return cmd
}

// launch continues the session if that can be done, and otherwise starts a new one.
func (f resumeFlags) launch(ctx context.Context, app *app, args []string) (launch, error) {
	argument, err := f.argument(ctx, app, args)
	if err != nil {
		return launch{}, err
	}
	tree, makeBrief, err := f.findWork(ctx, app, argument)
	if err != nil {
		return launch{}, err
	}
	agents, err := app.service(ctx).Agents()
	if err != nil {
		return launch{}, err
	}
	gate, err := app.gate(ctx)
	if err != nil {
		return launch{}, err
	}

	owner, _ := agent.Named(agents, tree.Root.Agent)
	obstacle := f.obstacle(tree, owner)
	if obstacle == "" {
		command := owner.ResumeCommand(tree.Root)
		if f.fork {
			command = owner.ForkCommand(tree.Root)
		}
		if f.finding != "" {
			command = append(command, owner.PromptArguments(report.Finding(ctx, gate, f.finding))...)
		}
		return launch{tree.Root.Location.Directory, command}, nil
	}

	successor, isNamed := agent.Named(agents, f.agent)
	if !isNamed {
		if successor, err = agentForBrief(ctx, app.openRequest.Store, agents, tree.Root.Agent); err != nil {
			return launch{}, err
		}
	}
	brief, err := makeBrief()
	if err != nil {
		return launch{}, err
	}

	remarkf("provenance: %s, so a new session of %s gets a brief", report.Line(obstacle), successor.Name())
	here, err := os.Getwd()
	return launch{here, successor.StartCommand(report.Brief(ctx, gate, brief))}, err
}

// obstacle says why a session cannot be continued in its own agent, and is empty if it can.
func (f resumeFlags) obstacle(tree resolver.Tree, owner agent.Agent) string {
	switch root := tree.Root; {
	case root.ID == "":
		return "no transcript of this work can be had"
	case tree.Snapshot:
		// It is someone else's text, and must never become an agent's own history.
		return "the session ran on another machine"
	case archive.Default().Serves(root):
		return "the session is only in the archive"
	case cmp.Or(f.agent, root.Agent) != root.Agent:
		return "the session is one of " + root.Agent
	case !files.Exists(root.Location.Directory):
		return "the session's directory " + root.Location.Directory + " is gone"
	case !f.printOnly && !isInstalled(owner):
		return root.Agent + " is not on the PATH"
	case f.fork && owner.ForkCommand(root) == nil:
		return root.Agent + " cannot copy a session"
	case f.finding != "" && owner.PromptArguments(f.finding) == nil:
		return root.Agent + " takes no prompt when it resumes a session"
	}
	return ""
}

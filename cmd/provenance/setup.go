package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/setup"
	"provenance/internal/share"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newSetupCommand) }

type setupOptions struct {
	yes, dryRun, local, noShare bool
	// proposal is the only fingerprint that may be accepted, if it is set.
	proposal string
}

func newSetupCommand(app *app) *cobra.Command {
	var options setupOptions
	cmd := &cobra.Command{
		Use:     "setup",
		GroupID: groupSetUp,
		Short:   "Set up hooks, extensions and the sharing that this repository proposes",
		Long: `Show what would be turned on, and ask: the git hooks, here and in your later clones; the agents'
extensions; and the sharing that the repository proposes in ` + share.ProposalFile + `.
That file has no effect until you accept it here, and a change to it needs accepting again.`,
		Example: `  provenance setup
  provenance setup --dry-run
  provenance setup --yes --proposal FINGERPRINT`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// An empty variable in a script must not mean any proposal.
			if isGivenEmpty(cmd, "proposal") {
				return invalidFlag(cmd, "proposal", "the fingerprint that 'provenance setup' prints")
			}
			return app.setUp(cmd.Context(), options)
		},
	}

	cmd.Flags().BoolVarP(&options.yes, "yes", "y", false, "accept without asking")
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "only show what would be turned on")
	cmd.Flags().BoolVar(&options.local, "local", false, "set up this clone, and no other")
	cmd.Flags().BoolVar(&options.noShare, "no-share", false, "leave sharing as it is")
	cmd.Flags().StringVar(&options.proposal, "proposal", "", "fail unless the proposal has this `FINGERPRINT`")
	cmd.MarkFlagsMutuallyExclusive("no-share", "proposal")
	return cmd
}

func (a *app) setUp(ctx context.Context, options setupOptions) error {
	installation := setup.Installation{Agents: hookAgents(), Global: !options.local, NewClones: true}
	plan, err := installation.Plan(ctx)
	if err != nil {
		return err
	}

	var sharer *share.Sharer
	var offer *share.Offer
	if plan.Repository != "" && !options.noShare {
		if sharer, err = share.Open(ctx, a.repo); err != nil {
			return err
		}
		if offer, err = sharer.Offer(ctx); err != nil {
			return err
		}
	}

	err = printText(func(p *report.Printer) {
		p.Plan(plan)
		if sharer != nil {
			p.Offer(offer, plan.Global)
		}
	})
	if err != nil {
		// Not wrapped, or a closed pipe would count as success although nothing was set up.
		return errors.New("nothing was changed: " + err.Error())
	}

	isExpected := options.proposal == "" || (offer != nil && offer.Fingerprint == options.proposal)
	if !isExpected {
		err := errors.New("nothing was changed: this repository's proposal is not the one that --proposal names")
		return hint.Wrap(err,
			"read the one above, and if you agree, give its fingerprint")
	}
	if options.dryRun {
		return nil
	}

	isNewOffer := offer != nil && sharesMore(ctx, sharer, offer, plan.Global)
	accepted, err := askToSetUp(options, isNewOffer)
	if err != nil {
		return err
	}

	if err := installPlan(ctx, installation, plan); err != nil {
		return err
	}
	if offer == nil {
		return nil
	}
	if accepted {
		if err := acceptOffer(ctx, sharer, offer, plan.Global); err != nil {
			return err
		}
	}
	return printText(func(p *report.Printer) { p.Sharing(sharer.Terms()) })
}

// sharesMore reports whether accepting the offer would allow anything that the user has not agreed to yet.
func sharesMore(ctx context.Context, sharer *share.Sharer, offer *share.Offer, forNewClones bool) bool {
	return !sharer.HasAccepted(offer) || (forNewClones && !sharer.HasAcceptedForNewClones(ctx, offer))
}

// askToSetUp fails unless the hooks are wanted, and reports whether the offer is too.
func askToSetUp(options setupOptions, isNewOffer bool) (bool, error) {
	if options.yes {
		return true, nil
	}
	if !isTerminal(os.Stdin) {
		return false, hint.Wrap(errors.New("nothing was changed: there is no terminal to ask on"),
			"to accept all of the above, run 'provenance setup --yes'")
	}

	answers := bufio.NewReader(os.Stdin)
	ask := func(question string) bool {
		fmt.Fprint(os.Stderr, question, " [y/N] ")
		answer, _ := answers.ReadString('\n') // the end of the input is a no
		answer = strings.ToLower(strings.TrimSpace(answer))
		return answer == "y" || answer == "yes"
	}

	if !ask("Install the hooks and extensions?") {
		return false, errors.New("nothing was changed")
	}
	return !isNewOffer || ask("Share your sessions as proposed?"), nil
}

// installPlan serves this repository as well as all, since only that joins its hook manager, and reaches "omp commit".
func installPlan(ctx context.Context, installation setup.Installation, plan setup.Plan) error {
	var scopes []setup.Installation
	if plan.Global {
		scopes = append(scopes, installation)
	}
	if plan.Repository != "" {
		installation.Global = false
		scopes = append(scopes, installation)
	}

	changed, err := install(ctx, scopes...)
	if err != nil {
		return err
	}

	where := "this repository"
	switch {
	case plan.Template != "" && plan.Repository == "":
		where = "your new clones"
	case plan.Template != "":
		where = "this repository and your new clones"
	case plan.Global:
		where = "all of your repositories"
	}
	return say(installSummary(where, changed))
}

func acceptOffer(ctx context.Context, sharer *share.Sharer, offer *share.Offer, forNewClones bool) error {
	if err := sharer.Accept(ctx, offer); err != nil || !forNewClones {
		return err
	}
	return sharer.AcceptForNewClones(ctx, offer)
}

// adoptAccepted turns sharing on in a new clone of a repository whose proposal the user has accepted.
func (a *app) adoptAccepted(ctx context.Context) {
	adopted, err := share.AdoptAccepted(ctx, a.repo)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		warnWithCure(err)
	}
	if adopted {
		remark("provenance: sharing is now on in this clone, as you accepted with 'provenance setup'")
	}
}

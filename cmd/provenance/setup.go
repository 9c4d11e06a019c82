package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"provenance/internal/base/hint"
	"provenance/internal/session/archive"
	"provenance/internal/setup"
	"provenance/internal/share/publish"
	"provenance/internal/ui/report"
)

func init() { commands = append(commands, newSetupCommand) }

type setupOptions struct {
	yes, dryRun, local, noArchive       bool
	share, noShare, newKey, allowPublic bool
	// proposal is the only fingerprint that may be accepted, if it is set.
	proposal string
}

func newSetupCommand(app *app) *cobra.Command {
	var options setupOptions
	cmd := &cobra.Command{
		Use:        "setup",
		GroupID:    groupSetUp,
		SuggestFor: []string{"init"},
		Short:      "Set up hooks, agents, the archive and sharing; it asks first",
		Long: `Show what would be turned on, ask, and then install it: the git hooks, the agents' extensions and
skill, and the archive. Run it again after you add an agent, or when doctor finds a problem.

Sharing stays as it is unless you give --share, or accept the repository's proposal in
.provenanceconfig. Without a terminal or --yes, setup changes nothing and exits with 1.`,
		Example: `  provenance setup
  provenance setup --share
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
	cmd.Flags().BoolVar(&options.local, "local", false, "set up only this clone")
	cmd.Flags().BoolVar(&options.share, "share", false, "turn sharing on, even if the repository does not propose it")
	cmd.Flags().BoolVar(&options.noShare, "no-share", false, "leave sharing as it is")
	cmd.Flags().StringVar(&options.proposal, "proposal", "", "fail unless the proposal has the `FINGERPRINT` that an earlier run showed")
	cmd.Flags().BoolVar(&options.noArchive, "no-archive", false, "do not turn on the archive")
	addReaderFlags(cmd, &options.newKey, &options.allowPublic)
	for _, flag := range []string{"share", "proposal", "new-key", "allow-public"} {
		cmd.MarkFlagsMutuallyExclusive("no-share", flag)
	}
	return cmd
}

func (a *app) setUp(ctx context.Context, options setupOptions) error {
	installation := fullInstallation()
	installation.Global, installation.NewClones, installation.Archive = !options.local, true, !options.noArchive
	plan, err := installation.Plan(ctx)
	if err != nil {
		return err
	}
	sharer, offer, err := a.findOffer(ctx, plan, options)
	if err != nil {
		return err
	}

	forNewClones := plan.Global && offer != nil && offer.IsProposed()
	err = printText(func(p *report.Printer) {
		p.Plan(plan, archive.Default().Dir)
		if sharer != nil {
			p.Offer(offer, forNewClones)
		}
	})
	switch {
	case err != nil:
		// Not wrapped, or a closed pipe would count as success although nothing was set up.
		return errors.New("nothing was changed: " + err.Error())
	case options.proposal != "" && (offer == nil || offer.Fingerprint != options.proposal):
		err := errors.New("nothing was changed: this repository's proposal is not the one that --proposal names")
		return hint.Wrap(err, "read the one above, and if you agree, give its fingerprint")
	case options.dryRun:
		return nil
	}

	var person *prompter
	wantsOffer := true
	if !options.yes {
		person = newPrompter()
		if wantsOffer, err = askToSetUp(person, offer != nil && sharesMore(ctx, sharer, offer, forNewClones)); err != nil {
			return err
		}
	}

	if err := a.installPlan(ctx, installation, plan); err != nil || offer == nil {
		return err
	}

	var key *publish.Key
	if wantsOffer {
		if key, err = acceptOffer(ctx, sharer, offer, options, person); err != nil {
			return err
		}
	}
	return printText(func(p *report.Printer) {
		p.Sharing(sharer.Terms())
		p.NewKey(key)
	})
}

// askToSetUp fails unless the hooks are wanted, and reports whether the offer is too.
func askToSetUp(person *prompter, isNewOffer bool) (bool, error) {
	if person == nil {
		return false, hint.Wrap(errors.New("nothing was changed: there is no terminal to ask on"),
			"to accept all of the above, run the same command with --yes")
	}

	if !person.agrees("Install the hooks and extensions?") {
		return false, errors.New("nothing was changed")
	}
	return !isNewOffer || person.agrees("Share your sessions as shown above?"), nil
}

// installPlan serves this repository as well as all, since only that joins its hook manager, and reaches "omp commit".
func (a *app) installPlan(ctx context.Context, installation setup.Installation, plan setup.Plan) error {
	var scopes []setup.Installation
	if plan.Global {
		scopes = append(scopes, installation)
	}
	if plan.Repository != "" {
		installation.Global = false
		installation.Archive = installation.Archive && !plan.Global // one setting is enough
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
	if err := say(installSummary(where, changed)); err != nil || plan.Repository == "" {
		return err
	}
	return archiveBehind(ctx, a, nil)
}

package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"provenance/internal/setup"
	"provenance/internal/share/publish"
	"provenance/internal/ui/report"
)

func newShareEnableCommand(app *app) *cobra.Command {
	var choice publish.Choice
	var newKey bool
	cmd := &cobra.Command{
		Use:   "enable",
		Short: "Turn sharing on without asking, or change its remote or keys",
		Long: `This is the part of 'provenance setup' that turns sharing on, for scripts. It ignores the repository's
proposal. Run it again to change only what its flags name. A public remote needs a key or --allow-public.`,
		Example: `  provenance share enable
  provenance share enable --new-key
  provenance share enable --remote private
  provenance share enable --recipient "$(age-keygen -y ci.key)"`,
		Args: cobra.NoArgs,
		RunE: app.withSharer(func(ctx context.Context, sharer *publish.Sharer, _ []string) error {
			return enableSharing(ctx, sharer, choice, newKey)
		}),
	}
	cmd.Flags().StringVar(&choice.Remote, "remote", "",
		"publish to `REMOTE`, a name or a URL, and not to the default remote")
	cmd.Flags().StringArrayVar(&choice.Recipients, "recipient", nil,
		"encrypt for the age public key `AGE_KEY`; may be repeated")
	addReaderFlags(cmd, &newKey, &choice.AllowPublic)

	// An empty variable in a script must not mean the public remote.
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if isGivenEmpty(cmd, "remote") {
			return invalidFlag(cmd, "remote", "a name or a URL")
		}
		return nil
	}
	return cmd
}

func addReaderFlags(cmd *cobra.Command, newKey, allowPublic *bool) {
	cmd.Flags().BoolVar(newKey, "new-key", false, "make an age key, and encrypt for it")
	cmd.Flags().BoolVar(allowPublic, "allow-public", false, "publish readable transcripts even if the remote is public")
	cmd.MarkFlagsMutuallyExclusive("new-key", "allow-public")
}

func enableSharing(ctx context.Context, sharer *publish.Sharer, choice publish.Choice, newKey bool) error {
	choice, key, err := settleReaders(ctx, sharer, choice, newKey, "provenance share enable", newPrompter())
	if err != nil {
		return err
	}
	if err := turnSharingOn(ctx, sharer, choice); err != nil {
		return err
	}

	err = printText(func(p *report.Printer) {
		p.SharingEnabled(sharer.Terms(), sharer.IsSeparate(ctx))
		p.NewKey(key)
	})
	return cmp.Or(err, warnOfMissingPushHook(ctx))
}

// turnSharingOn acts on the user's own choice, as opposed to a repository's proposal.
func turnSharingOn(ctx context.Context, sharer *publish.Sharer, choice publish.Choice) error {
	if err := sharer.Enable(ctx, choice); err != nil {
		return err
	}

	// New clones must not go back to a remote, or to plain text, that the user has just left.
	if choice.Remote != "" || len(choice.Recipients) > 0 {
		if _, err := sharer.WithdrawFromNewClones(ctx); err != nil {
			return err
		}
	}
	return followSharing(ctx)
}

// settleReaders returns a choice that makes no transcript public unasked, and the key if it made one for that.
func settleReaders(
	ctx context.Context, sharer *publish.Sharer, choice publish.Choice, newKey bool, command string, person *prompter,
) (publish.Choice, *publish.Key, error) {
	checked := choice
	checked.AllowPublic = choice.AllowPublic || newKey
	err := sharer.CheckChoice(ctx, checked, command)

	if errors.Is(err, publish.ErrPublic) && person != nil {
		remark("provenance:", report.Line(err.Error()))
		if newKey = person.agrees("Make a key, and encrypt them?"); newKey {
			err = nil
		}
	}
	if err != nil || !newKey {
		return choice, nil, err
	}

	if len(choice.Recipients) == 0 {
		choice.Recipients = sharer.Terms().Recipients
	}
	key, err := sharer.NewKey(ctx)
	choice.Recipients = append(slices.Clone(choice.Recipients), key.Recipient)
	return choice, &key, err
}

// followSharing adds or removes the hook that only a repository which shares has.
func followSharing(ctx context.Context) error {
	changes, err := setup.Installation{}.FollowSharing(ctx)
	for _, change := range changes {
		if change.Note != "" && filepath.IsAbs(change.Target) {
			remarkf("provenance: %s %s: %s", change.Action, report.Line(change.Target), change.Note)
		}
	}
	return err
}

func warnOfMissingPushHook(ctx context.Context) error {
	findings, err := setup.Installation{}.Check(ctx)
	for _, finding := range findings {
		if finding.Subject == "pre-push" && finding.Status != setup.OK {
			warn("'git push' will publish nothing yet: pre-push hook: " + finding.Detail + "; " + finding.Fix)
		}
	}
	return err
}

func newShareDisableCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "disable",
		Short: "Turn sharing off",
		Long:  `Stop publishing from this repository. What is already published stays on the remote.`,
		Args:  cobra.NoArgs,
		RunE: app.withSharer(func(ctx context.Context, sharer *publish.Sharer, _ []string) error {
			if err := sharer.Disable(ctx); err != nil {
				return err
			}
			if _, err := sharer.WithdrawFromNewClones(ctx); err != nil {
				return err
			}
			if err := followSharing(ctx); err != nil {
				return err
			}
			return say("Sharing is off. What is published stays; 'provenance share forget ID' withdraws a session.")
		}),
	}
}

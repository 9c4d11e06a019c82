package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share"
	"provenance/internal/ui/report"
)

func prePush(ctx context.Context, app *app, args []string) error {
	app.adoptAccepted(ctx)
	settings, err := app.settings(ctx)
	if err != nil || !share.MayBeEnabled(settings) {
		return err
	}
	sharer, err := app.sharer(ctx)
	if err != nil || !sharer.Enabled() {
		return err
	}

	if len(args) == 0 {
		return errors.New("the hook was not given the remote's name")
	}
	if sharer.ProposalHasChanged(ctx) {
		warn(proposalChanged + "; see it with 'provenance setup'")
	}

	refs, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	commandLine, _ := git.ParentArguments() // nil says that it cannot be read
	push := share.Push{Remote: args[0], URL: args[len(args)-1], Refs: string(refs), CommandLine: commandLine}

	outcomes, held, err := sharer.BeforePush(ctx, push)
	tellOfHeld(held)
	warnOfUnread(outcomes)
	if added := share.Total(outcomes); added.IsNew() {
		remarkf("provenance: shared %s with %s", report.Added(added), report.Line(sharer.Terms().Remote))
	}
	if err = cmp.Or(err, firstFailure(outcomes)); err != nil {
		cure := cmp.Or(hint.Of(err), "see 'provenance share status'")
		return fmt.Errorf("warning: not shared, though the push goes on: %w; %s", err, cure)
	}
	return nil
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"provenance/internal/git"
	"provenance/internal/setup"
	"provenance/internal/share/publish"
)

// findOffer returns the sharing to ask about, or nil. A repository's proposal comes first, so that --share
// never sends in plain text what the team has agreed to encrypt. There is no sharer if sharing is left alone.
func (a *app) findOffer(ctx context.Context, plan setup.Plan, options setupOptions) (*publish.Sharer, *publish.Offer, error) {
	if options.noShare || (plan.Repository == "" && !options.share) {
		return nil, nil, nil
	}
	sharer, err := publish.Open(ctx, a.repo)
	if err != nil {
		return nil, nil, err
	}

	offer, err := sharer.Offer(ctx)
	if offer == nil && err == nil && options.share {
		offer, err = sharer.OwnOffer(ctx)
	}

	switch {
	case err != nil:
		return nil, nil, err
	case offer != nil:
		offer.AllowPublic = offer.AllowPublic || options.allowPublic
	case options.newKey || options.allowPublic:
		return nil, nil, usagef("this repository proposes no sharing, so --new-key and --allow-public need --share")
	}
	return sharer, offer, nil
}

// sharesMore reports whether accepting the offer would allow anything that the user has not agreed to yet.
func sharesMore(ctx context.Context, sharer *publish.Sharer, offer *publish.Offer, forNewClones bool) bool {
	return !sharer.HasAccepted(offer) || (forNewClones && !sharer.HasAcceptedForNewClones(ctx, offer))
}

// acceptOffer returns the key that it made, if any. The remote that a proposal names is asked nothing before this.
func acceptOffer(
	ctx context.Context, sharer *publish.Sharer, offer *publish.Offer, options setupOptions, person *prompter,
) (*publish.Key, error) {
	choice, key, err := settleReaders(ctx, sharer, offer.Choice(), options.newKey, "provenance setup --share", person)
	if err != nil {
		return nil, fmt.Errorf("sharing stays as it was: %w", err)
	}
	if !offer.IsProposed() {
		return key, turnSharingOn(ctx, sharer, choice)
	}

	offer.Recipients = choice.Recipients
	if err := cmp.Or(sharer.Accept(ctx, offer), followSharing(ctx)); err != nil || options.local {
		return key, err
	}
	return key, sharer.AcceptForNewClones(ctx, offer)
}

// adoptAccepted turns sharing on in a new clone of a repository whose proposal the user has accepted.
func (a *app) adoptAccepted(ctx context.Context) {
	adopted, err := publish.AdoptAccepted(ctx, a.repo)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		warnWithHint(err)
	}
	if !adopted {
		return
	}

	remark("provenance: sharing is now on in this clone, as you accepted with 'provenance setup'")
	if err := followSharing(ctx); err != nil {
		warnWithHint(err)
	}
}

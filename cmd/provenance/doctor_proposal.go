package main

import (
	"context"

	"provenance/internal/setup"
	"provenance/internal/share"
)

const proposalChanged = share.ProposalFile + " has changed since you accepted it, and sharing goes on as before"

// checkProposal says whether sharing is as the repository proposes, if it proposes any.
func (a *app) checkProposal(ctx context.Context) []setup.Finding {
	sharer, err := share.Open(ctx, a.repo)
	if err != nil {
		return nil // outside a repository; any other cause has failed the earlier checks
	}

	finding := setup.Finding{
		Check: "proposal", Subject: "sharing", Status: setup.Warning, Cure: "see it with 'provenance setup'",
	}
	switch offer, err := sharer.Offer(ctx); {
	case err != nil:
		finding.Detail = err.Error()
		finding.Cure = "mend that file"
	case sharer.ProposalHasChanged(ctx):
		finding.Detail = proposalChanged
	case offer == nil:
		return nil
	case sharer.HasAccepted(offer) || sharer.WillAdopt(ctx):
		finding.Status = setup.OK
		finding.Detail = "as " + share.ProposalFile + " proposes"
		finding.Cure = ""
	default:
		finding.Detail = share.ProposalFile + " proposes settings that you have not accepted"
	}
	return []setup.Finding{finding}
}

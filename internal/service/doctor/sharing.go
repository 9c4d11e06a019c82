package doctor

import (
	"context"

	"provenance/internal/base/hint"
	"provenance/internal/setup"
	"provenance/internal/share/publish"
)

func (d doctor) checkSharing(ctx context.Context) []setup.Finding {
	sharer, err := publish.Open(ctx, d.repo)
	if err != nil {
		return nil // outside a repository; any other cause has failed the earlier checks
	}

	findings := checkProposal(ctx, sharer)
	if !sharer.IsPaused() {
		return findings
	}

	why := sharer.CheckReaders(ctx) // which asks no remote while sharing is paused
	if why == nil {
		return findings
	}
	paused := setup.Finding{Check: "readers", Subject: "sharing", Status: setup.Warning}
	paused.Detail, paused.Fix = why.Error(), hint.Of(why)
	return append(findings, paused)
}

// checkProposal says whether sharing is as the repository proposes, if it proposes any.
func checkProposal(ctx context.Context, sharer *publish.Sharer) []setup.Finding {
	finding := setup.Finding{
		Check: "proposal", Subject: "sharing", Status: setup.Warning, Fix: "see it with 'provenance setup'",
	}
	switch offer, err := sharer.Offer(ctx); {
	case err != nil:
		finding.Detail = err.Error()
		finding.Fix = "fix that file"
	case sharer.ProposalHasChanged(ctx):
		finding.Detail = publish.ProposalChanged
	case offer == nil:
		return nil
	case sharer.HasAccepted(offer) || sharer.WillAdopt(ctx):
		finding.Status = setup.OK
		finding.Detail = "as " + publish.ProposalFile + " proposes"
		finding.Fix = ""
	default:
		finding.Detail = publish.ProposalFile + " proposes settings that you have not accepted"
	}
	return []setup.Finding{finding}
}

// Package doctor checks all that tracing depends on: the installation, sharing, the agents' stores and recent trailers.
// It changes nothing, and uses no network.
package doctor

import (
	"context"
	"slices"

	"provenance/internal/git"
	"provenance/internal/service"
	"provenance/internal/setup"
)

// Report is the result of every check.
type Report struct {
	// OK is false if any check found a fault.
	OK     bool            `json:"ok"`
	Checks []setup.Finding `json:"checks"`
}

// doctor is one run of the checks.
type doctor struct {
	*service.Service
	repo git.Repo
}

// Run checks an installation, and the sessions that the service can see.
func Run(ctx context.Context, s *service.Service, installation setup.Installation) (Report, error) {
	d := doctor{s, git.Repo{Dir: s.Dir}}

	installed, err := installation.Check(ctx)
	if err != nil {
		return Report{}, err
	}
	agents, err := d.Agents()
	if err != nil {
		return Report{}, err
	}

	trailers, err := d.checkTrailers(ctx)
	if err != nil {
		trailers = []setup.Finding{{
			Check: "trailer", Subject: "recent", Status: setup.Fault,
			Detail: err.Error(), Fix: "run 'provenance show' to see more",
		}}
	}

	expiring, err := d.checkExpiry(ctx, agents)
	if err != nil {
		expiring = []setup.Finding{{
			Check: "expiry", Subject: "any agent", Status: setup.Warning,
			Detail: "not known: " + err.Error(), Fix: "run 'provenance archive' to be safe",
		}}
	}

	checks := slices.Concat(installed, d.checkSharing(ctx), d.checkStores(agents), d.checkFormats(ctx), expiring, trailers)
	isFault := func(finding setup.Finding) bool { return finding.Status == setup.Fault }
	return Report{OK: !slices.ContainsFunc(checks, isFault), Checks: checks}, ctx.Err()
}

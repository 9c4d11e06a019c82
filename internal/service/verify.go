package service

import (
	"context"

	"provenance/agent"
	"provenance/internal/diagnose/triage"
	"provenance/internal/git"
	"provenance/internal/history/verify"
)

// Verify finds the commits of a range that an agent made, and that cannot be traced.
func (r *Request) Verify(ctx context.Context, history *git.History, commits triage.Range) (verify.Report, error) {
	verifier := verify.Verifier{Resolver: r.Resolver, History: history, Signs: agent.Signs()}
	answer, err := verifier.Run(ctx, commits.Revision())
	answer.Range = commits.Name
	return answer, err
}

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"provenance/internal/diagnose/forge"
	"provenance/internal/diagnose/triage"
	"provenance/internal/git"
)

// jobRange is [triage.ChooseRange] for a caller that needs no checkout of the commits. Without an argument,
// a job for a pull request gets that request's commits whatever is checked out, or an error.
func jobRange(ctx context.Context, history *git.History, argument string) (triage.Range, error) {
	if argument != "" {
		return triage.ChooseRange(ctx, history, argument)
	}

	subject, err := forge.SubjectOfJob()
	switch {
	case err != nil:
		return triage.Range{}, err
	case subject.Head == "" && !subject.IsPullRequest:
		return triage.ChooseRange(ctx, history, "")
	case subject.Head == "" || subject.Base == "":
		return triage.Range{}, forge.ErrUnknownCommits
	}

	base, head := checkedOut(ctx, history, subject)
	chosen, err := triage.ChooseRange(ctx, history, base+".."+head)

	// The default branch has it already, as after a push to that branch, so its own range is not known.
	if subject.IsBaseGuessed && errors.Is(err, triage.ErrEmptyRange) {
		if subject.IsPullRequest {
			return triage.Range{}, forge.ErrUnknownCommits
		}
		return triage.ChooseRange(ctx, history, head)
	}

	chosen.Name = shortRevision(base) + ".." + shortRevision(head)
	return chosen, err
}

// checkedOut returns the ends of a subject's range, with "HEAD" for its last commit or its trial merge.
func checkedOut(ctx context.Context, history *git.History, subject forge.Subject) (base, head string) {
	commits, _ := history.Commits(ctx, []string{"HEAD"}) // without it, the subject's own ends serve
	for _, checkout := range commits {
		if checkout.SHA == subject.Head {
			return subject.Base, "HEAD"
		}

		// The trial merge may be with a newer base than the event names.
		if len(checkout.Parents) == 2 && slices.Index(checkout.Parents, subject.Head) == 1 {
			return checkout.Parents[0], "HEAD"
		}
	}
	return subject.Base, subject.Head
}

func shortRevision(revision string) string {
	if git.IsWholeID(revision) {
		return fmt.Sprintf("%.12s", revision)
	}
	return revision
}

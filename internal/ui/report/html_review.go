package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"provenance/internal/privacy"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// ReviewPage is the page of a commit or of a range. It is redacted.
type ReviewPage struct {
	view.Review
	// IsRange is true of a merge too, which also has a Subject and a Body.
	IsRange                 bool
	Revision, Subject, Body string
	Diff                    view.DiffPage
	Warnings                []string
	// Timelines are those of a served page. A report that stands alone has its own, with the transcripts.
	Timelines []view.Timeline
}

// ReviewPage redacts a document that has commits. room is how many lines of the diff it may show.
func (d Document) ReviewPage(ctx context.Context, gate *privacy.Gate, room int) ReviewPage {
	diff := d.Change.Diff
	d.Change.Diff = resolver.Diff{}
	d = privacy.Redacted(ctx, gate, d) // first, so that the gate knows every session's secrets

	subject, body, _ := strings.Cut(strings.TrimSpace(d.Change.Message), "\n\n")
	return ReviewPage{
		Review: view.ReviewOf(d.Commits), IsRange: d.IsReview, Warnings: d.Warnings,
		Revision: d.Change.Revision, Subject: Line(subject), Body: strings.Trim(body, "\n"),
		Diff: view.Reader{Gate: gate}.Diff(ctx, diff, true, room),
	}
}

// Title is a commit's subject, or else the range.
func (r ReviewPage) Title() string { return cmp.Or(r.Subject, r.Revision, "Review") }

// Headline says what is known of the commits.
func (r ReviewPage) Headline() string {
	if r.IsRange {
		return reviewHeadline(r.Review)
	}
	return commitHeadline(r.Commits[0].Commit)
}

// handoff is for one commit that has a session.
func (r ReviewPage) handoff() string {
	if r.IsRange || r.Traced == 0 {
		return ""
	}
	return "provenance resume " + short(r.Commits[0].SHA)
}

// LastChecked returns the newest commit that has a check, or nil.
func (r ReviewPage) LastChecked() *view.ReviewedCommit {
	for i, commit := range r.Commits {
		if slices.ContainsFunc(commit.Sessions, func(link resolver.Link) bool { return len(link.Checks) > 0 }) {
			return &r.Commits[i]
		}
	}
	return nil
}

// HasSection reports whether the diff shows a request of a link's tree.
func (r ReviewPage) HasSection(link resolver.Link) bool {
	return slices.ContainsFunc(r.Diff.Sections, func(section view.Section) bool {
		return section.Cause != nil && section.Cause.RootID == link.Root.ID
	})
}

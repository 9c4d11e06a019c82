package report

import (
	"strings"

	"provenance/internal/setup"
	"provenance/internal/share/publish"
)

// Plan prints what a set-up would install.
func (p *Printer) Plan(plan setup.Plan, archiveDir string) {
	p.println(p.paint(bold, "Hooks, which add a session's id to an agent's commit and leave your own hooks running"))
	p.field("events", strings.Join(plan.Events, ", "))
	if plan.Repository != "" {
		p.field("in", p.path(plan.Repository)+" and its worktrees")
	}

	switch {
	case plan.Template != "":
		template := p.path(plan.Template)
		p.field("in", "every repository that you clone or create from now on, by git's template "+template)
	case plan.Global:
		p.field("in", "all of your repositories, by your global git configuration")
	}
	if plan.TemplateLacksPush {
		const caveat = "Git LFS needs the place of pre-push there: to share or archive in a new clone, run this in it"
		p.field("", p.paint(yellow, caveat))
	}

	p.println("")
	p.println(p.paint(bold, "Extensions, which tell the hooks an agent's session"))
	for _, path := range plan.Extensions {
		p.field("file", p.paint(cyan, p.path(path)))
	}
	p.println("")

	if len(plan.Skills) > 0 {
		p.println(p.paint(bold, "A skill, which tells your agents when to call provenance"))
		for _, path := range plan.Skills {
			p.field("file", p.paint(cyan, p.path(path)))
		}
		p.println("")
	}

	if plan.Archives {
		p.println(p.paint(bold, "The archive, which keeps a commit's session after its agent has deleted it"))
		p.field("when", "in the background, after each commit and push; --no-archive leaves it off")
		p.field("in", p.paint(cyan, p.path(archiveDir))+", not redacted and only for you; nothing leaves this machine")
		p.println("")
	}
}

// Offer prints all that accepting an offer to share would do. The offer may be nil.
func (p *Printer) Offer(offer *publish.Offer, forNewClones bool) {
	if offer == nil {
		p.println("This repository proposes no sharing, so that stays as it is. To share with CI and teammates, add --share.")
		p.println("")
		return
	}

	heading := "Sharing, which lets CI and teammates read your sessions"
	if offer.IsProposed() {
		heading = "Sharing, as " + publish.ProposalFile + " proposes"
	}
	p.println(p.paint(bold, heading))
	p.readers(offer.Terms())
	if offer.RefPrefix != "" {
		p.field("under", Line(offer.RefPrefix))
	}
	for _, pattern := range offer.Exclude {
		p.field("exclude", Line(pattern))
	}

	p.whatIsShared(offer.Terms(), offer.Separate)
	if forNewClones {
		p.field("also", "from your later clones of this repository, while they have this proposal")
	}
	if offer.IsProposed() {
		p.field("proposal", p.paint(cyan, offer.Fingerprint))
	}
	p.println("")
}

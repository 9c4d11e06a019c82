package report

import (
	"cmp"
	"fmt"
	"time"

	"provenance/internal/base/hint"
	"provenance/internal/share/publish"
	"provenance/internal/share/snapshot"
)

func destination(terms publish.Terms) string {
	if terms.Remote == terms.URL {
		return Line(terms.URL)
	}
	return Line(terms.Remote + " (" + terms.URL + ")")
}

// Sharing prints whether sharing is on, and who can read what it publishes.
func (p *Printer) Sharing(terms publish.Terms) {
	if terms.Since.IsZero() {
		p.println("Sharing is off: nothing leaves this machine. 'provenance setup --share' turns it on.")
		return
	}
	p.println("Sharing is on, for commits made since " + terms.Since.Format(time.DateTime) + ".")
	p.readers(terms)

	if terms.LinksSince.IsZero() {
		const unsent = "sessions that wrote your commits but are not named in them; to agree to that too, run"
		p.field("not sent", p.paint(yellow, unsent))
		p.command("", "provenance setup --share")
	}
}

func (p *Printer) readers(terms publish.Terms) {
	p.field("to", destination(terms))
	if len(terms.Recipients) == 0 {
		ifPublic := "sharing pauses"
		if terms.AllowPublic {
			ifPublic = "everyone, as you chose with --allow-public"
		}
		p.field("readers", p.paint(yellow, "anyone who can read that repository; if it is public, "+ifPublic))
		return
	}

	p.field("readers", "only the holders of these age keys; others see ids, sizes and times")
	for _, recipient := range terms.Recipients {
		p.command("", clip(recipient, 80))
	}
}

// SharingEnabled is [Printer.Sharing] with all that a person should know at the start.
func (p *Printer) SharingEnabled(terms publish.Terms, separate bool) {
	p.Sharing(terms)
	p.whatIsShared(terms, separate)
}

func (p *Printer) whatIsShared(terms publish.Terms, separate bool) {
	pushes := "to " + Line(terms.Remote)
	if separate {
		pushes = "to any remote"
	}

	p.field("when", "at every 'git push', "+pushes+", of a commit that names a session which ran in this repository")
	p.field("", "or of a commit of yours whose lines such a session wrote, even if you committed by hand")
	p.field("what", "that session and its subagents, from their start up to the commit: "+
		"prompts, replies, commands, output and edits")
	p.field("secrets", "known kinds, and files such as .env, are redacted; no scanner finds them all")

	if separate {
		p.field("in CI", "set PROVENANCE_REMOTE to "+Line(terms.URL))
	}
	if len(terms.Recipients) > 0 {
		p.field("in CI", "set PROVENANCE_IDENTITY to a secret key; what was published earlier stays as it is")
	}
	p.command("look", "provenance share preview")
}

// NewKey says where a key that was just made is, and who needs it. The key may be nil.
func (p *Printer) NewKey(key *publish.Key) {
	if key == nil {
		return
	}
	p.field("new key", p.paint(cyan, p.path(key.File))+"; keep a copy, since nothing can be read without it")
	p.field("", "CI and teammates need that file's text in the variable PROVENANCE_IDENTITY. On GitHub:")
	p.command("", "gh secret set PROVENANCE_IDENTITY <"+p.path(key.File))
	p.field("", "and in the step's env, PROVENANCE_IDENTITY: ${{ secrets.PROVENANCE_IDENTITY }}")
}

// Added says how much is new to snapshots.
func Added(added snapshot.Added) string {
	if !added.IsNew() {
		return "nothing new"
	}
	if added.Sessions == 0 {
		return plural(added.Links, "link") + " from a commit to its session"
	}

	size := byteSize(int64(added.Bytes))
	return fmt.Sprintf("%s of %s (%s)", plural(added.Events, "step"), plural(added.Sessions, "session"), size)
}

// PushCommand returns the command that publishes a tree.
func PushCommand(candidate publish.Candidate) string {
	commit := candidate.Commit[:min(len(candidate.Commit), 12)]
	return "provenance share push " + Line(cmp.Or(commit, candidate.Root.ID))
}

func (p *Printer) candidate(candidate publish.Candidate) {
	p.row(p.paint(bold, Line(candidate.Root.ID)) + "  " + Line(candidate.Root.Title))
}

const forgotten = "forgotten on the remote, and never published again"

// Published prints what became of each tree, but for the errors.
func (p *Printer) Published(outcomes []*publish.Outcome, terms publish.Terms) {
	if len(outcomes) == 0 {
		p.println("Nothing to publish. 'provenance share status' lists what is unpublished.")
	}
	for _, outcome := range outcomes {
		p.candidate(outcome.Candidate)
		switch {
		case outcome.Err != nil:
			p.field("", p.paint(red, "not published"))
		case outcome.Forgotten:
			p.field("", forgotten)
		case !outcome.IsNew():
			p.field("", "already on "+Line(terms.Remote))
		default:
			text := fmt.Sprintf("published %s to %s", Added(outcome.Added), Line(terms.Remote))
			if outcome.Commit != "" {
				text += ", up to commit " + short(outcome.Commit)
			}
			p.field("", text)
		}
	}
}

// Unpublished prints the trees that the remote lacks a part of.
func (p *Printer) Unpublished(outcomes []*publish.Outcome) {
	published := 0
	for _, outcome := range outcomes {
		if outcome.Err == nil && !outcome.Forgotten && !outcome.IsNew() {
			published++
			continue
		}

		p.println("")
		p.candidate(outcome.Candidate)
		switch {
		case outcome.Err != nil:
			p.field("", p.paint(red, "unpublished: ")+Line(outcome.Err.Error()))
			p.field("", Line(hint.Of(outcome.Err)))
		case outcome.Forgotten:
			p.field("", forgotten)
		default:
			p.field("", p.paint(yellow, "unpublished: ")+Added(outcome.Added))
			if outcome.Held != "" {
				p.field("", "no push takes it along, since "+Line(outcome.Held))
			}
			p.command("", PushCommand(outcome.Candidate))
		}
	}

	p.println("")
	if len(outcomes) == 0 {
		p.println("No recent commit is tied to a session that can be shared from here.")
		return
	}
	sessions := plural(len(outcomes), "session")
	p.println(fmt.Sprintf("Published in full: %d of %s behind recent commits.", published, sessions))
}

// Pruned prints the snapshots that were deleted.
func (p *Printer) Pruned(ids []string, remote string) {
	for _, id := range ids {
		p.println(id)
	}
	p.println(fmt.Sprintf("Deleted %s from %s.", plural(len(ids), "ref"), Line(remote)))
}

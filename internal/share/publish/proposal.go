package publish

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/snapshot"
)

// ProposalFile is the tracked file, in git's configuration format, in which a repository proposes
// how to share. Whoever wrote it is not trusted: it has no effect until [Sharer.Accept].
const ProposalFile = ".provenanceconfig"

// Proposal is the settings that a repository asks for.
type Proposal struct {
	// Fingerprint changes with any of the file's settings, but not with its comments.
	Fingerprint string   `json:"fingerprint"`
	Remote      string   `json:"remote,omitempty"`
	RefPrefix   string   `json:"refPrefix,omitempty"`
	Recipients  []string `json:"recipients,omitempty"`
	Exclude     []string `json:"exclude,omitempty"`
}

// Offer is a proposal as it would take effect in this clone, where what it leaves out keeps its value.
type Offer struct {
	Proposal
	// URL is where Remote leads, and Separate says that this is not the code's remote.
	URL      string `json:"url"`
	Separate bool   `json:"-"`
	// AllowPublic is the user's own choice. No proposal can make it.
	AllowPublic bool `json:"allowPublic,omitempty"`
}

// Choice returns what accepting the offer asks of [Sharer.Enable].
func (o Offer) Choice() Choice {
	return Choice{Remote: o.Remote, Recipients: o.Recipients, AllowPublic: o.AllowPublic}
}

// Terms returns what accepting the offer would fix, but for the time.
func (o Offer) Terms() Terms {
	remote := git.Remote{Name: o.Remote}.String()
	return Terms{Remote: remote, URL: o.URL, Recipients: o.Recipients, AllowPublic: o.AllowPublic}
}

// Offer returns what the repository proposes, or nil if it proposes no sharing.
func (s *Sharer) Offer(ctx context.Context) (*Offer, error) {
	proposal, err := s.readProposal(ctx)
	if proposal == nil || err != nil {
		return nil, err
	}

	offer, err := s.offerOf(ctx, *proposal)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ProposalFile, err)
	}
	return offer, nil
}

// OwnOffer is for a user who asks to share where the repository proposes nothing. It has no fingerprint.
func (s *Sharer) OwnOffer(ctx context.Context) (*Offer, error) { return s.offerOf(ctx, Proposal{}) }

// IsProposed reports whether the offer is the repository's, and not the user's own.
func (o Offer) IsProposed() bool { return o.Fingerprint != "" }

func (s *Sharer) offerOf(ctx context.Context, proposal Proposal) (*Offer, error) {
	offer := &Offer{Proposal: proposal}
	offer.RefPrefix = cmp.Or(proposal.RefPrefix, s.configured("refPrefix"))
	choice, err := s.complete(ctx, offer.Choice())
	if err != nil {
		return nil, err
	}
	offer.Remote, offer.Recipients, offer.AllowPublic = choice.Remote, choice.Recipients, choice.AllowPublic
	offer.URL = s.pushURL(offer.Remote)
	offer.Separate = s.isApart(ctx, offer.Remote)
	return offer, nil
}

func (s *Sharer) proposalPath() string { return filepath.Join(s.setup.Top, ProposalFile) }

func (s *Sharer) readProposal(ctx context.Context) (*Proposal, error) {
	text, err := files.ReadOptional(s.proposalPath())
	if text == "" || err != nil {
		return nil, err
	}

	proposal, err := parseProposal(ctx, s.repo, text)
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("%s: %w", ProposalFile, err),
			"fix that file, or set up the rest with 'provenance setup --no-share'")
	}
	return proposal, nil
}

func parseProposal(ctx context.Context, repo git.Repo, text string) (*Proposal, error) {
	const maxSize = 64 << 10
	if len(text) > maxSize {
		return nil, errors.New("it is over the limit of 64 KiB")
	}
	list, err := repo.Pipe(ctx, []byte(text), "config", "--file", "-", "--no-includes", "--null", "--list")
	if err != nil {
		return nil, err
	}

	proposal := &Proposal{Fingerprint: fmt.Sprintf("%.16x", sha256.Sum256(list))}
	share := ""
	for entry := range strings.FieldsFuncSeq(string(list), func(r rune) bool { return r == 0 }) {
		key, value, _ := strings.Cut(entry, "\n")

		// What is shown for acceptance has to be all that takes effect.
		isHidden := func(r rune) bool { return !unicode.IsPrint(r) }
		if value == "" || value != strings.TrimSpace(value) || strings.ContainsFunc(value, isHidden) {
			return nil, fmt.Errorf("%.80q needs a value of visible text, on one line", key)
		}

		switch key {
		case "provenance.share":
			share = value
		case "provenance.remote":
			proposal.Remote = value
		case "provenance.refprefix":
			proposal.RefPrefix = value
		case "provenance.recipient":
			proposal.Recipients = append(proposal.Recipients, value)
		case "provenance.exclude":
			proposal.Exclude = append(proposal.Exclude, value)
		default:
			return nil, fmt.Errorf("%.80q cannot be proposed; share, remote, recipient, exclude and refPrefix can", key)
		}
	}

	switch share {
	case "true":
		return proposal, proposal.check()
	case "false":
		return nil, nil
	default:
		return nil, errors.New("provenance.share must be true or false")
	}
}

// check refuses what a stranger may not ask for, though the user may set it.
func (p *Proposal) check() error {
	// In "ext::COMMAND" and the like, git starts a program. An IPv6 address has its colons in brackets.
	beforeAddress, _, _ := strings.Cut(p.Remote, "[")
	if strings.HasPrefix(p.Remote, "-") || strings.Contains(beforeAddress, "::") {
		return fmt.Errorf("the remote %.80q is neither a name nor a plain URL", p.Remote)
	}
	if slices.ContainsFunc(p.Exclude, func(pattern string) bool { return strings.HasPrefix(pattern, "!") }) {
		return errors.New("an exclude that starts with '!' would publish a file that is now withheld")
	}

	_, err := snapshot.NewRemote(p.Remote, git.Settings{"refprefix": {p.RefPrefix}}, git.AskPassOnly)
	return err
}

// Accept turns sharing on as offered. The settings are copied, so a later change to the file changes nothing.
func (s *Sharer) Accept(ctx context.Context, offer *Offer) error {
	// What is withheld, and where it goes, is settled before anything can be published.
	for _, pattern := range offer.Exclude {
		if slices.Contains(s.settings["exclude"], pattern) {
			continue
		}
		if _, err := s.repo.Output(ctx, "config", "--local", "--add", "--", "provenance.exclude", pattern); err != nil {
			return err
		}
	}
	if offer.RefPrefix != "" {
		if err := s.configure(ctx, "refPrefix", offer.RefPrefix); err != nil {
			return err
		}
	}
	if err := s.load(ctx); err != nil {
		return err
	}

	if err := s.Enable(ctx, offer.Choice()); err != nil {
		return err
	}
	if err := s.configure(ctx, "shareProposal", offer.Fingerprint); err != nil {
		return err
	}
	return s.load(ctx)
}

// HasAccepted reports whether sharing is on here by this very offer, and with the consent to links.
func (s *Sharer) HasAccepted(offer *Offer) bool {
	terms := s.Terms()
	isAsOffered := terms.URL == offer.URL && slices.Equal(terms.Recipients, offer.Recipients) &&
		terms.AllowPublic == offer.AllowPublic
	sharesAll := s.Enabled() && !terms.LinksSince.IsZero()
	return sharesAll && isAsOffered && s.configured("shareProposal") == offer.Fingerprint
}

// ProposalChanged is what to tell the user if [Sharer.ProposalHasChanged].
const ProposalChanged = ProposalFile + " has changed since you accepted it, and sharing continues as before"

// ProposalHasChanged reports whether sharing is on by a proposal, and the checkout now has another.
func (s *Sharer) ProposalHasChanged(ctx context.Context) bool {
	accepted := s.configured("shareProposal")
	if accepted == "" || !files.Exists(s.proposalPath()) {
		return false
	}

	proposal, err := s.readProposal(ctx)
	return err != nil || proposal == nil || proposal.Fingerprint != accepted
}

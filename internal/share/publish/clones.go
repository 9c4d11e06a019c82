package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/git"
)

// An acceptance lets a user's later clones of one repository share as the first does. It is kept
// in their home, where no repository can write it.
type acceptance struct {
	// Repository is the address that the code comes from.
	Repository string    `json:"repository"`
	Since      time.Time `json:"since"`
	LinksSince time.Time `json:"linksSince"`
	Offer
}

const acceptancesFile = "accepted.json"

func readAcceptances() (all []acceptance, err error) {
	path, err := files.StatePath(acceptancesFile)
	if err != nil {
		return nil, nil // without a home nothing was accepted
	}
	text, err := files.ReadOptional(path)
	if text == "" || err != nil {
		return nil, err
	}

	if err := json.Unmarshal([]byte(text), &all); err != nil {
		return nil, hint.Wrap(fmt.Errorf("read %s: %w", path, err), "delete it, and run 'provenance setup' again")
	}
	return all, nil
}

func writeAcceptances(all []acceptance) error {
	path, err := files.StatePath(acceptancesFile)
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return files.RemoveOptional(path)
	}

	text, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return files.Create(path, append(text, '\n'), 0o600)
}

// repository returns the address by which clones of the same repository know each other, or "".
func (s *Sharer) repository(ctx context.Context) string {
	remote := "origin"
	if !slices.Contains(s.setup.Remotes(), remote) {
		remote = s.repo.DefaultRemote(ctx, s.setup)
	}

	// A relative path means another place in each clone.
	if url := s.setup.URL(remote); !strings.HasPrefix(url, ".") {
		return url
	}
	return ""
}

// AcceptForNewClones extends an offer that was accepted here to the user's later clones of this repository.
func (s *Sharer) AcceptForNewClones(ctx context.Context, offer *Offer) error {
	repository := s.repository(ctx)
	if repository == "" {
		return nil
	}
	if _, err := s.WithdrawFromNewClones(ctx); err != nil {
		return err
	}

	all, err := readAcceptances()
	if err != nil {
		return err
	}
	return writeAcceptances(append(all, acceptance{repository, s.Terms().Since, s.Terms().LinksSince, *offer}))
}

// HasAcceptedForNewClones reports whether [Sharer.AcceptForNewClones] would allow nothing more.
func (s *Sharer) HasAcceptedForNewClones(ctx context.Context, offer *Offer) bool {
	if s.repository(ctx) == "" {
		return true // no other clone can be told to be of this repository
	}

	all, _ := readAcceptances() // what cannot be read was not accepted
	at := s.indexIn(ctx, all)
	return at >= 0 && all[at].Fingerprint == offer.Fingerprint && !all[at].LinksSince.IsZero() &&
		(all[at].AllowPublic || !offer.AllowPublic)
}

// WithdrawFromNewClones undoes [Sharer.AcceptForNewClones], and reports whether there was anything to undo.
func (s *Sharer) WithdrawFromNewClones(ctx context.Context) (bool, error) {
	all, err := readAcceptances()
	if len(all) == 0 {
		return false, err
	}

	at := s.indexIn(ctx, all)
	if at < 0 {
		return false, nil
	}
	return true, writeAcceptances(slices.Delete(all, at, at+1))
}

// WithdrawFromAllNewClones is [Sharer.WithdrawFromNewClones] for every repository.
func WithdrawFromAllNewClones() (bool, error) {
	all, err := readAcceptances()
	if len(all) == 0 && err == nil {
		return false, nil
	}
	return true, writeAcceptances(nil)
}

func (s *Sharer) indexIn(ctx context.Context, all []acceptance) int {
	repository := s.repository(ctx)
	return slices.IndexFunc(all, func(a acceptance) bool { return git.SameURL(a.Repository, repository) })
}

// AdoptAccepted turns sharing on in a new clone, and reports that it did. It does so only if the user
// has accepted this very proposal, for this repository, and its remote still leads to the same place.
func AdoptAccepted(ctx context.Context, repo git.Repo) (bool, error) {
	all, err := readAcceptances()
	if len(all) == 0 {
		return false, err
	}
	s, err := Open(ctx, repo)
	if err != nil {
		return false, err
	}

	accepted := s.adoptable(ctx, all)
	if accepted == nil {
		return false, nil
	}
	if err := s.Accept(ctx, &accepted.Offer); err != nil {
		return false, err
	}

	// The commits of this clone were made after the user accepted, though before this call.
	return true, errors.Join(
		s.configure(ctx, "shareSince", formatSecond(accepted.Since)),
		s.configure(ctx, "shareLinksSince", formatSecond(accepted.LinksSince)),
	)
}

// WillAdopt reports whether [AdoptAccepted] would turn sharing on.
func (s *Sharer) WillAdopt(ctx context.Context) bool {
	all, _ := readAcceptances() // what cannot be read is not adopted
	return s.adoptable(ctx, all) != nil
}

func (s *Sharer) adoptable(ctx context.Context, all []acceptance) *acceptance {
	// Disable leaves the remote set, so a clone in which the user has decided is never new again.
	if cmp.Or(s.configured("remote"), s.configured("shareSince")) != "" {
		return nil
	}
	at := s.indexIn(ctx, all)
	if at < 0 {
		return nil
	}

	accepted := &all[at]
	proposal, _ := s.readProposal(ctx) // one that cannot be read was not accepted
	if proposal == nil || proposal.Fingerprint != accepted.Fingerprint {
		return nil
	}
	if !git.SameURL(s.pushURL(accepted.Remote), accepted.URL) {
		return nil
	}
	return accepted
}

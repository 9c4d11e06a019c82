package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/snapshot"
)

// A repository can be made public at any time, so its readers are checked at each publication
// and not only when sharing is turned on. Two empty files in the state directory spare some of the checks:
//
//	public   it was seen to be public. This holds until sharing is enabled anew, so a failed check lets nothing out
//	silent   an SSH remote's host gave no answer over HTTPS

const (
	readersTimeout = 5 * time.Second
	silenceLasts   = time.Hour
)

// ErrPublic means that transcripts would go to a remote that anyone can read, and that the user has not chosen that.
var ErrPublic = errors.New("anyone can read")

func publicError(url, command string) error {
	return hint.Wrap(fmt.Errorf("%w %s, and so could read your transcripts", ErrPublic, url),
		"to encrypt them, run '%s --new-key'; to publish them to everyone, '%[1]s --allow-public'; "+
			"or choose a private remote with 'provenance share enable --remote URL'", command)
}

// CheckChoice returns [ErrPublic] for a choice that would make transcripts public unasked. command is the one to run again.
func (s *Sharer) CheckChoice(ctx context.Context, choice Choice, command string) error {
	choice, err := s.complete(ctx, choice)
	if err != nil || choice.AllowPublic || len(choice.Recipients) > 0 {
		return err
	}

	// If it is not known now, each publication asks again.
	if isPublic, _ := s.isPublic(ctx, choice.Remote); isPublic {
		return publicError(s.pushURL(choice.Remote), command)
	}
	return nil
}

func (s *Sharer) publicMark() string { return filepath.Join(s.stateDir(), "public") }

// IsPaused reports whether nothing is published because the destination turned out to be public.
func (s *Sharer) IsPaused() bool { return s.Terms().isForFewReaders() && files.Exists(s.publicMark()) }

// isForFewReaders reports whether only the remote's own login keeps strangers from the transcripts.
func (t Terms) isForFewReaders() bool { return !t.AllowPublic && len(t.Recipients) == 0 }

// checkReaders returns an error unless snapshots may go to the destination.
func (s *Sharer) checkReaders(ctx context.Context) error {
	if !s.Terms().isForFewReaders() {
		return nil
	}

	if !s.IsPaused() {
		isPublic, err := s.isPublic(ctx, s.configured("remote"))
		if !isPublic {
			return err
		}
		_ = touch(s.publicMark()) // without it, the next publication asks again
	}
	return fmt.Errorf("sharing is paused: %w", publicError(s.Terms().URL, "provenance setup --share"))
}

// CheckReaders is for a caller that tells how sharing stands. It returns [ErrPublic] if sharing is paused.
func (s *Sharer) CheckReaders(ctx context.Context) error {
	if _, _, err := s.destination(); err != nil {
		return nil // publishing tells of that
	}
	return s.checkReaders(ctx)
}

// isPublic tries to read a remote without credentials.
func (s *Sharer) isPublic(ctx context.Context, remote string) (bool, error) {
	address, isSSH, err := s.setup.ForPushing(remote).PublicAddress(ctx, remote)
	if address == "" || err != nil {
		return false, err
	}

	silent := filepath.Join(s.stateDir(), "silent")
	isDestination := s.Enabled() && s.pushURL(remote) == s.Terms().URL
	if info, err := os.Stat(silent); isDestination && err == nil && time.Since(info.ModTime()) < silenceLasts {
		return false, nil
	}

	asked, _ := snapshot.NewRemote(address, s.settings, git.NoPrompts) // publishing tells of a bad setting
	if isSSH {
		asked.Timeout = readersTimeout
	}
	asked.Timeout = cmp.Or(asked.Timeout, hookTimeout)
	isPublic, err := s.setup.CanAnyoneRead(ctx, asked.Remote)

	switch {
	case err == nil:
		return isPublic, nil
	case isSSH && errors.Is(err, git.ErrTimeout): // a firewall that lets only SSH through
		if isDestination {
			_ = files.Create(silent, nil, 0o600) // without it, the next publication waits again
		}
		return false, nil
	case isSSH && errors.Is(err, git.ErrTryLater): // a web server with nothing behind it
		return false, nil
	default:
		return false, hint.Wrap(fmt.Errorf("it is not known who can read %s: %w", asked, err), "the next push tries again")
	}
}

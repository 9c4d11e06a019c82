package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/snapshot"
	"provenance/sessionstore"
)

// Sharer publishes the sessions of one repository.
type Sharer struct {
	// Store has this machine's sessions.
	Store   *sessionstore.Store
	Prompts git.Prompts
	// ActivityCache is the [resolver.Resolver.CacheDir] of the search for links.
	ActivityCache string

	repo     git.Repo
	setup    *git.Setup
	settings git.Settings
}

// Open reads a repository's settings.
func Open(ctx context.Context, repo git.Repo) (*Sharer, error) {
	s := &Sharer{repo: repo}
	return s, s.load(ctx)
}

func (s *Sharer) load(ctx context.Context) (err error) {
	if s.setup, err = s.repo.Setup(ctx); err == nil {
		s.settings = s.setup.Settings()
	}
	return err
}

// configured returns provenance.NAME. No variable overrides it, so none can start or redirect sharing.
func (s *Sharer) configured(name string) string {
	values := append([]string{""}, s.settings[strings.ToLower(name)]...)
	return values[len(values)-1]
}

// Terms are what Enable fixed.
type Terms struct {
	// Since is zero while sharing is off.
	Since time.Time
	// LinksSince is when the user agreed to publish links too.
	// It is zero if they enabled sharing with an earlier release.
	LinksSince  time.Time
	Remote, URL string
	Recipients  []string
	// AllowPublic is the user's consent to readable transcripts on this URL, even if anyone can read it.
	AllowPublic bool
}

// Choice is what a user asks of [Sharer.Enable]. What is left empty keeps its last value, so that
// a second call never moves a private destination or drops encryption by omission.
type Choice struct {
	Remote      string
	Recipients  []string
	AllowPublic bool
}

// Terms returns the present ones.
func (s *Sharer) Terms() Terms {
	terms := Terms{
		Remote:     git.Remote{Name: s.configured("remote")}.String(),
		URL:        s.configured("shareURL"),
		Recipients: s.settings["recipient"],
	}
	if terms.URL != "" {
		terms.Since = s.configuredTime("shareSince")
		terms.LinksSince = s.configuredTime("shareLinksSince")
		terms.AllowPublic = s.configured("sharePublicURL") == terms.URL
	}
	return terms
}

func (s *Sharer) configuredTime(name string) time.Time {
	second, err := strconv.ParseInt(s.configured(name), 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(second, 0)
}

func formatSecond(t time.Time) string { return strconv.FormatInt(t.Unix(), 10) }

// Enabled reports whether sharing is on.
func (s *Sharer) Enabled() bool { return !s.Terms().Since.IsZero() }

// MayBeEnabled is [Sharer.Enabled] for a caller that may be outside a repository.
func MayBeEnabled(settings git.Settings) bool { return len(settings["sharesince"]) > 0 }

// isApart reports whether a remote is neither the default one nor origin.
func (s *Sharer) isApart(ctx context.Context, remote string) bool {
	isSame := func(other string) bool { return git.SameURL(s.setup.URL(other), s.setup.URL(remote)) }
	return !isSame(s.repo.DefaultRemote(ctx, s.setup)) && !isSame("origin")
}

// IsSeparate reports whether the destination was apart from the code's remote when Enable fixed it.
// The default remote changes with the branch, so the present one serves only where an earlier release noted nothing.
func (s *Sharer) IsSeparate(ctx context.Context) bool {
	if apart, err := strconv.ParseBool(s.configured("shareApart")); err == nil {
		return apart
	}
	return s.isApart(ctx, s.configured("remote"))
}

// complete gives what is left empty its last value, and checks that the choice can be used.
func (s *Sharer) complete(ctx context.Context, choice Choice) (Choice, error) {
	terms := s.Terms()
	choice.Remote = cmp.Or(choice.Remote, s.configured("remote"), s.repo.DefaultRemote(ctx, s.setup))
	if len(choice.Recipients) == 0 {
		choice.Recipients = terms.Recipients
	}
	if terms.AllowPublic && s.pushURL(choice.Remote) == terms.URL {
		choice.AllowPublic = true
	}
	return choice, cmp.Or(s.checkRemote(choice.Remote), snapshot.CheckRecipients(choice.Recipients))
}

// pushURL returns the address that a push to remote goes to first.
func (s *Sharer) pushURL(remote string) string { return s.setup.ForPushing(remote).URL(remote) }

func (s *Sharer) checkRemote(remote string) error {
	if remote == "" {
		return hint.Wrap(errors.New("this repository has no default remote"),
			"add one with 'git remote add', or choose one with 'provenance share enable --remote URL'")
	}

	mayBeURL := strings.ContainsAny(remote, `:/\`)
	if !mayBeURL && !slices.Contains(s.setup.Remotes(), remote) {
		return hint.Wrap(fmt.Errorf("no remote is called %q", remote), "add it with 'git remote add', or give its URL")
	}

	_, err := snapshot.NewRemote(remote, s.settings, s.Prompts)
	return err
}

// Enable turns sharing on. It asks no remote: [Sharer.CheckChoice] does.
func (s *Sharer) Enable(ctx context.Context, choice Choice) error {
	keepsRemote := choice.Remote == "" && s.configured("remote") != ""
	choice, err := s.complete(ctx, choice)
	if err != nil {
		return err
	}
	remote := choice.Remote

	// Commits are dated to the second. Waiting for the next makes "after this" exact.
	next := time.Now().Truncate(time.Second).Add(time.Second)
	url := s.pushURL(remote)
	terms := s.Terms()
	if terms.Since.IsZero() || url != terms.URL {
		if err := s.Disable(ctx); err != nil {
			return err
		}
		terms = Terms{Since: next}
	}
	if terms.LinksSince.IsZero() {
		terms.LinksSince = next
	}

	apart := s.isApart(ctx, remote)
	if keepsRemote {
		apart = s.IsSeparate(ctx)
	}

	publicURL := []string{"sharePublicURL"}
	if choice.AllowPublic {
		publicURL = append(publicURL, url)
	}
	if err := files.RemoveOptional(s.publicMark()); err != nil {
		return err
	}

	// Sharing is off until the last of these is set.
	for _, setting := range [][]string{
		{"shareSince"},
		append([]string{"recipient"}, choice.Recipients...),
		publicURL,
		{"remote", remote},
		{"shareApart", strconv.FormatBool(apart)},
		{"shareURL", url},
		{"shareLinksSince", formatSecond(terms.LinksSince)},
		{"shareSince", formatSecond(terms.Since)},
	} {
		if err := s.configure(ctx, setting[0], setting[1:]...); err != nil {
			return err
		}
	}
	time.Sleep(min(time.Until(terms.LinksSince), time.Second))
	return s.load(ctx)
}

// Disable turns sharing off, and drops what was waiting. The remote and the recipients stay set.
func (s *Sharer) Disable(ctx context.Context) error {
	var err error
	for _, name := range []string{
		"shareSince", "shareLinksSince", "shareURL", "sharePublicURL", "shareApart", "shareProposal",
	} {
		err = errors.Join(err, s.configure(ctx, name))
	}
	return errors.Join(err, os.RemoveAll(s.stateDir()))
}

// configure replaces the values of provenance.NAME in this repository. With none, it unsets it.
func (s *Sharer) configure(ctx context.Context, name string, values ...string) error {
	const exitNotSet = 5
	key := "provenance." + name

	_, err := s.repo.Output(ctx, "config", "--local", "--unset-all", key)
	if err != nil && git.ExitCode(err) != exitNotSet {
		return err
	}

	for _, value := range values {
		if _, err := s.repo.Output(ctx, "config", "--local", "--add", "--", key, strings.TrimSpace(value)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sharer) stateDir() string { return filepath.Join(s.setup.CommonDir, "provenance", "share") }

// destination returns the one place that Enable fixed, and the way there.
func (s *Sharer) destination() (snapshot.Remote, *git.Setup, error) {
	if !s.Enabled() {
		err := errors.New("sharing is off in this repository")
		return snapshot.Remote{}, nil, hint.Wrap(err, "turn it on with 'provenance setup --share'")
	}
	name := s.configured("remote")
	setup := s.setup.ForPushing(name)
	if terms := s.Terms(); setup.URL(name) != terms.URL {
		err := fmt.Errorf("sharing was enabled for %s, and the remote %q no longer leads there",
			terms.URL, terms.Remote)
		return snapshot.Remote{}, nil, hint.Wrap(err,
			"to publish to the new place, run 'provenance setup --share' again, "+
				"and 'provenance share push RANGE' for the commits made so far")
	}
	remote, err := snapshot.NewRemote(name, s.settings, s.Prompts)
	return remote, setup, err
}

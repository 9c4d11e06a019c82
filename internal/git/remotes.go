package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Remotes returns the names of the remotes.
func (s *Setup) Remotes() []string {
	var names []string
	for _, entry := range s.entries {
		rest, isRemote := strings.CutPrefix(entry.key, "remote.")
		name, isURL := strings.CutSuffix(rest, ".url")
		if isRemote && isURL && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// URL returns the address of remote, as the configuration spells it but without credentials.
// What is not a remote's name is taken for a URL.
func (s *Setup) URL(remote string) string {
	if entry, found := s.firstEntry("remote." + remote + ".url"); found {
		return withoutCredentials(entry.value)
	}
	return withoutCredentials(remote)
}

// ForPushing returns a setup in which remote has one address, the first that a push goes to.
// What is fetched from it is then what was pushed.
func (s *Setup) ForPushing(remote string) *Setup {
	urlKey := "remote." + remote + ".url"
	pushURLKey := "remote." + remote + ".pushurl"

	address, found := s.firstEntry(pushURLKey)
	if !found {
		address, found = s.firstEntry(urlKey)
	}
	if !found {
		return s
	}

	pinned := *s
	pinned.entries = slices.DeleteFunc(slices.Clone(s.entries), func(entry configEntry) bool {
		return entry.key == urlKey || entry.key == pushURLKey
	})
	pinned.entries = append(pinned.entries, configEntry{key: urlKey, value: address.value, isLocal: address.isLocal})

	// Git applies pushInsteadOf only to a remote without a pushurl, so one that was there stays.
	if address.key == pushURLKey {
		pinned.entries = append(pinned.entries, address)
	}
	return &pinned
}

// IsMirror reports whether every push to remote is as with --mirror.
func (s *Setup) IsMirror(remote string) bool { return IsTrue(s.value("remote." + remote + ".mirror")) }

// PushesToSeveral reports whether a push to remote goes to more than one address.
// Its remote-tracking branches then move if any one of them accepts.
func (s *Setup) PushesToSeveral(remote string) bool {
	counts := map[string]int{}
	for _, entry := range s.entries {
		if name, isOfRemote := strings.CutPrefix(entry.key, "remote."+remote+"."); isOfRemote {
			counts[name]++
		}
	}
	return cmp.Or(counts["pushurl"], counts["url"]) > 1
}

// DefaultRemote returns the only remote, or else the current branch's, or else origin, or "".
func (r Repo) DefaultRemote(ctx context.Context, setup *Setup) string {
	names := setup.Remotes()
	if len(names) == 1 {
		return names[0]
	}

	branch, _ := r.Line(ctx, "symbolic-ref", "--quiet", "--short", "HEAD") // a detached HEAD has none
	for _, name := range []string{setup.value("branch." + branch + ".remote"), "origin"} {
		if slices.Contains(names, name) {
			return name
		}
	}
	return ""
}

// isTransportKey picks the settings that say how to reach a remote, and none that says what to
// fetch or push, or which hooks to run.
func isTransportKey(key string) bool {
	section, _, _ := strings.Cut(key, ".")
	name := key[strings.LastIndexByte(key, '.')+1:]

	switch section {
	case "http", "credential", "url", "protocol", "ssh", "safe":
		return true
	case "core":
		return slices.Contains([]string{"sshcommand", "gitproxy", "askpass"}, name)
	case "remote":
		return slices.Contains([]string{
			"url", "pushurl", "proxy", "proxyauthmethod", "uploadpack", "receivepack", "vcs", "serveroption",
		}, name)
	default:
		return false
	}
}

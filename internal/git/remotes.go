package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Setup is what it takes to reach a repository's remotes from another git directory.
type Setup struct {
	// Top is the top of the worktree, from which a remote's relative path counts.
	Top string
	// CommonDir is the git directory that all worktrees share.
	CommonDir string
	entries   []configEntry
}

type configEntry struct {
	key, value string
	// own is true for an entry that git would not find from another git directory.
	own bool
}

// Setup reads where the repository is, and its whole configuration.
func (r Repo) Setup(ctx context.Context) (*Setup, error) {
	places, err := r.Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir", "--show-cdup")
	if err != nil {
		return nil, err
	}
	commonDir, up, _ := strings.Cut(places, "\n")
	here, err := filepath.Abs(r.Dir)
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if err != nil {
		return nil, fmt.Errorf("find the worktree: %w", err)
	}
	list, err := r.Output(ctx, "config", "--list", "--null", "--show-scope", "--show-origin")
	if err != nil {
		return nil, err
	}
	return &Setup{filepath.Join(here, up), filepath.FromSlash(commonDir), parseConfig(string(list))}, nil
}

func parseConfig(list string) []configEntry {
	var entries []configEntry
	var includers []string // the files that are being read, of which each includes the next
	conditionalFrom := 0   // how many of them come before the first includeIf; 0 if none
	for fields := range slices.Chunk(strings.Split(list, "\x00"), 3) {
		if len(fields) < 3 {
			break
		}
		scope, origin := fields[0], fields[1]
		key, value, hasValue := strings.Cut(fields[2], "\n")
		if !hasValue {
			value = "true"
		}
		switch at := slices.Index(includers, origin); {
		case at >= 0:
			includers = includers[:at+1]
		case len(entries) > 0 && strings.HasPrefix(entries[len(entries)-1].key, "include"):
			includers = append(includers, origin)
		default:
			includers = []string{origin}
		}
		if len(includers) <= conditionalFrom {
			conditionalFrom = 0
		}
		entries = append(entries, configEntry{key, value, conditionalFrom > 0 || scope != "global" && scope != "system"})
		if conditionalFrom == 0 && strings.HasPrefix(key, "includeif.") {
			conditionalFrom = len(includers)
		}
	}
	return entries
}

func (s *Setup) value(key string) string {
	for _, entry := range slices.Backward(s.entries) {
		if entry.key == key {
			return entry.value
		}
	}
	return ""
}

// Settings is [Repo.Settings] without another process.
func (s *Setup) Settings() Settings {
	settings := Settings{}
	for _, entry := range s.entries {
		if name, ok := strings.CutPrefix(entry.key, "provenance."); ok {
			settings[name] = append(settings[name], entry.value)
		}
	}
	return settings
}

// Holds reports whether dir lies in one of the repository's worktrees, and in no other repository inside it.
func (s *Setup) Holds(dir string) bool {
	if !filepath.IsAbs(dir) {
		return false
	}
	checkout, found := Locate(dir)
	theirs, err := os.Stat(checkout.CommonDir)
	ours, ourErr := os.Stat(s.CommonDir)
	return found && err == nil && ourErr == nil && os.SameFile(theirs, ours)
}

// Remotes returns the names of the remotes.
func (s *Setup) Remotes() []string {
	var names []string
	for _, entry := range s.entries {
		rest, isRemote := strings.CutPrefix(entry.key, "remote.")
		if name, isURL := strings.CutSuffix(rest, ".url"); isRemote && isURL && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// URL returns the address of remote, as the configuration spells it but without credentials.
// What is not a remote's name is taken for a URL.
func (s *Setup) URL(remote string) string {
	for _, entry := range s.entries {
		if entry.key == "remote."+remote+".url" {
			return withoutCredentials(entry.value)
		}
	}
	return withoutCredentials(remote)
}

// ForPushing returns a setup in which remote has one address, the first that a push goes to.
// What is fetched from it is then what was pushed.
func (s *Setup) ForPushing(remote string) *Setup {
	url, pushURL := "remote."+remote+".url", "remote."+remote+".pushurl"
	for _, key := range []string{pushURL, url} {
		if at := slices.IndexFunc(s.entries, func(entry configEntry) bool { return entry.key == key }); at >= 0 {
			pinned := *s
			pinned.entries = slices.DeleteFunc(slices.Clone(s.entries), func(entry configEntry) bool { return entry.key == url || entry.key == pushURL })
			for _, key := range slices.Compact([]string{url, key}) {
				pinned.entries = append(pinned.entries, configEntry{key, s.entries[at].value, s.entries[at].own})
			}
			return &pinned
		}
	}
	return s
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
		return slices.Contains([]string{"url", "pushurl", "proxy", "proxyauthmethod", "uploadpack", "receivepack", "vcs", "serveroption"}, name)
	default:
		return false
	}
}

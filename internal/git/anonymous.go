package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

// ErrTryLater means that a server was too busy to say who may read it.
var ErrTryLater = errors.New("the server is busy")

var isBusy = lazy.Regexp(`returned error: (429|5\d\d)`)

// PublicAddress returns where a stranger would read a remote: at its URL without credentials or, for an
// SSH remote, over HTTPS on the same host. It returns "" for a path, and for a remote helper's own scheme.
func (s *Setup) PublicAddress(ctx context.Context, remote string) (address string, isSSH bool, err error) {
	repo, cleanup, err := s.Temporary()
	if err != nil {
		return "", false, err
	}
	defer cleanup()

	// This applies url.BASE.insteadOf, and asks no server.
	address, err = repo.Line(ctx, "ls-remote", "--get-url", "--", remote)
	if err != nil {
		return "", false, err
	}

	switch scheme, _, _ := strings.Cut(address, "://"); scheme {
	case "http", "https", "git":
		return withoutCredentials(address), false, nil
	}

	host, path, isSSH := splitSSH(address)
	if !isSSH {
		return "", false, nil
	}
	return overHTTPS(realHost(ctx, host), path), true, nil
}

// scpAddress is [USER@]HOST:PATH. One letter is a Windows drive, and two colons start a remote helper's address.
var scpAddress = lazy.Regexp(`^(?:[^/@]*@)?(\[[^/\]]+\]|[^/:\[]{2,}):([^:].*)$`)

func splitSSH(address string) (host, path string, isSSH bool) {
	if strings.Contains(address, "://") {
		parsed, err := url.Parse(address)
		if err != nil || !slices.Contains([]string{"ssh", "git+ssh", "ssh+git"}, parsed.Scheme) {
			return "", "", false
		}
		return parsed.Hostname(), parsed.Path, true
	}

	match := scpAddress().FindStringSubmatch(address)
	if match == nil {
		return "", "", false
	}
	return strings.Trim(match[1], "[]"), match[2], true
}

// realHost looks up an alias of the user's SSH configuration, such as "github-work". It connects to nothing.
func realHost(ctx context.Context, alias string) string {
	settings, _ := exec.CommandContext(ctx, "ssh", "-G", "--", alias).Output() // without ssh, there are no aliases
	for line := range strings.Lines(string(settings)) {
		if host, found := strings.CutPrefix(line, "hostname "); found {
			return strings.TrimSpace(host)
		}
	}
	return alias
}

// webHosts has the forges that take SSH on a host of its own.
var webHosts = map[string]string{
	"ssh.github.com":       "github.com",
	"altssh.gitlab.com":    "gitlab.com",
	"altssh.bitbucket.org": "bitbucket.org",
}

func overHTTPS(host, path string) string {
	path = strings.TrimPrefix(path, "/")
	if parts := strings.Split(path, "/"); host == "ssh.dev.azure.com" && len(parts) == 4 {
		return fmt.Sprintf("https://dev.azure.com/%s/%s/_git/%s", parts[1], parts[2], parts[3])
	}

	if isIPv6 := strings.Contains(host, ":"); isIPv6 {
		host = "[" + host + "]"
	}
	return "https://" + cmp.Or(webHosts[host], host) + "/" + path
}

// CanAnyoneRead tries to list a remote as a stranger on the user's network would. The remote's Name is
// an address from [Setup.PublicAddress]. It fails only with [ErrTimeout] or [ErrTryLater], or if git cannot be run.
func (s *Setup) CanAnyoneRead(ctx context.Context, remote Remote) (bool, error) {
	repo, cleanup, err := s.stranger()
	if err != nil {
		return false, err
	}
	defer cleanup()

	remote.Prompts = NoPrompts
	_, err = repo.exchange(ctx, remote, []string{"ls-remote", "--heads"}, nil)

	failure, wasRefused := errors.AsType[*Error](err)
	switch {
	case wasRefused && isBusy().MatchString(failure.Stderr):
		return false, fmt.Errorf("%w: %w", ErrTryLater, err)
	case wasRefused:
		return false, nil
	default:
		return err == nil, err
	}
}

// stranger returns an empty repository that has the user's way to the network, and nothing that says who they are.
func (s *Setup) stranger() (repo Repo, cleanup func(), err error) {
	anonymous := Setup{Top: s.Top}
	for _, entry := range s.entries {
		if isNetworkKey(entry.key) {
			entry.isLocal = true
			anonymous.entries = append(anonymous.entries, entry)
		}
	}
	if repo, cleanup, err = anonymous.Temporary(); err != nil {
		return Repo{}, nil, err
	}

	// curl finds passwords in ~/.netrc.
	repo.Env = append(repo.Env, "HOME="+os.DevNull, "NETRC="+os.DevNull)
	repo.Env = append(repo.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	return repo, cleanup, nil
}

// isNetworkKey picks the settings that name a proxy, or say which servers to trust.
func isNetworkKey(key string) bool {
	name := key[strings.LastIndexByte(key, '.')+1:]
	return strings.HasPrefix(key, "http.") && slices.Contains([]string{
		"proxy", "proxyauthmethod", "proxysslcainfo", "curloptresolve", "version",
		"sslcainfo", "sslcapath", "sslverify", "sslbackend", "sslversion", "schannelcheckrevoke",
	}, name)
}

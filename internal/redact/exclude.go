package redact

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"provenance/internal/hint"
)

var defaultExclude = []string{
	".env*", "*.env", "*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.kdbx",
	"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", ".ssh/", ".gnupg/", ".aws/", ".kube/config", ".docker/config.json",
	".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials",
	"credentials.json", ".credentials.json", "auth.json", "secrets.json", "secrets.yml", "secrets.yaml", "*.tfvars", "*.tfstate",
}

type patterns []gitignore.Pattern

func parsePatterns(lines []string) (patterns, error) {
	var parsed patterns
	for _, line := range lines {
		// go-git would take a malformed pattern for one that matches nothing.
		if _, err := path.Match(line, ""); err != nil {
			return nil, hint.Wrap(fmt.Errorf("provenance.exclude %q: %w", line, err), "write it as a line of .gitignore")
		}
		if line != "" && !strings.HasPrefix(line, "#") {
			parsed = append(parsed, gitignore.ParsePattern(strings.ToLower(line), nil))
		}
	}
	return parsed, nil
}

// match reports whether file, which is absolute or relative to directory, is excluded. The top of
// the repository is not known for a session from elsewhere, so a pattern may start at any directory.
func (p patterns) match(directory, file string) bool {
	file = strings.ReplaceAll(file, `\`, "/")
	if !path.IsAbs(file) {
		file = strings.ReplaceAll(directory, `\`, "/") + "/" + file
	}
	names := strings.Split(strings.ToLower(path.Clean(file)), "/")
	for _, pattern := range slices.Backward(p) {
		for i := range names {
			if result := pattern.Match(names[i:], false); result != gitignore.NoMatch {
				return result == gitignore.Exclude
			}
		}
	}
	return false
}

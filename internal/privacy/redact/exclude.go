package redact

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"provenance/internal/base/hint"
	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
)

var defaultExclude = []string{
	// Settings, and the environment of a process.
	".env*", "*.env", "*.env.local", ".dev.vars", ".flaskenv", "local.settings.json", "wp-config.php", "proc/*/environ",
	// What was typed, with the passwords in it.
	".*sh_history", "fish_history", ".psql_history", ".mysql_history",
	// These two are code, and a directory called .env is Python's.
	"!process.env", "!import.meta.env", "!.env/bin/", "!.env/lib/",

	// Keys and their stores.
	"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.keytab", "*.kdbx", "*.ovpn",
	"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", ".ssh/", ".gnupg/", ".password-store/", "sops/age/",
	"key.properties", "keystore.properties", "etc/shadow", "etc/wireguard/", "!id_*.pub",

	// Logins of clouds, databases and registries.
	".aws/", ".azure/", ".config/gcloud/", ".oci/", ".kube/config", "kubeconfig", "*.kubeconfig", ".docker/config.json",
	".dockercfg", ".s3cfg", ".boto", "rclone.conf", ".databrickscfg", ".vault-token", ".vault_pass*", ".vault-pass*",
	"vault_pass", "vault_password", "vault_pass*.txt", "k3s.yaml", "doctl/config.yaml", ".fly/config.yml",
	".pgpass", "pgpass.conf", ".pg_service.conf", ".my.cnf", ".mylogin.cnf", ".htpasswd",
	".netrc", "_netrc", ".authinfo", ".git-credentials", "gh/hosts.yml", "glab-cli/config.yml", ".sentryclirc",
	".config/hub", ".bundle/config", "huggingface/token", "kaggle.json", ".dbt/profiles.yml", "token.json",
	".npmrc", ".yarnrc.yml", ".pypirc", ".gem/credentials", ".cargo/credentials*",
	".m2/settings.xml", ".gradle/gradle.properties",

	// Files that say what they are.
	"credentials.json", ".credentials.json", "credentials.yml", "credentials.yaml", "credentials.toml", "auth.json",
	"client_secret*.json", "*-adminsdk-*.json", "service-account*.json", "service_account*.json",
	"serviceaccount*.json",
	"secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml", "secrets.properties", "*.secret", ".secrets",
	"secret.json", "secret.yml", "secret.yaml", "secrets.*.json", "secrets.*.yml", "secrets.*.yaml",
	"secrets/*.txt", "secrets/*.json", "secrets/*.yml", "secrets/*.yaml", "run/secrets/",
	"*.tfvars", "*.tfvars.json", "*.tfstate", "*.tfstate.backup", ".terraformrc", "credentials.tfrc.json",
}

// pattern is a line of an ignore file, in small letters.
type pattern struct {
	gitignore.Pattern
	// stem is a part that every matching path has. Most paths are told apart by it, which is quick.
	stem string
}

type patterns []pattern

func parsePatterns(lines []string) (patterns, error) {
	var parsed patterns
	for _, line := range lines {
		line = asIgnoreLine(line)

		// go-git would take a malformed pattern for one that matches nothing.
		if _, err := path.Match(line, ""); err != nil {
			err = fmt.Errorf("provenance.exclude %q: %w", line, err)
			return nil, hint.Wrap(err, "write it as a line of .gitignore")
		}

		if line != "" && !strings.HasPrefix(line, "#") {
			line = strings.ToLower(line)
			parsed = append(parsed, pattern{gitignore.ParsePattern(line, nil), stemOf(line)})
		}
	}
	return parsed, nil
}

// asIgnoreLine takes a path as a shell would. Since a pattern may start at any directory, what leads to
// its first name is dropped: "~/private/" is then found under this home, a container's, and "$HOME".
func asIgnoreLine(line string) string {
	pattern, isNegated := strings.CutPrefix(strings.TrimSpace(line), "!")
	if windowsPath().MatchString(pattern) {
		pattern = strings.ReplaceAll(pattern, `\`, "/")
	}

	// The shell may have expanded the pattern, and left a command's "~" as it was.
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		if rest, isInHome := strings.CutPrefix(pattern, filepath.ToSlash(home)+"/"); isInHome {
			pattern = "~/" + rest
		}
	}

	if start := pathStart().FindString(pattern); start != "" {
		pattern = "/" + cmp.Or(pattern[len(start):], "*")
	}
	if isNegated {
		return "!" + pattern
	}
	return pattern
}

var (
	pathStart   = lazy.Regexp(`^(?:(?:\.\.?|~[\w-]*|\$\{?(?:HOME|PWD)\}?)/+)+`)
	windowsPath = lazy.Regexp(`^(?:\.\.?|~|[A-Za-z]:)\\`)
)

// stemOf returns the longest piece of a pattern that stands for itself.
func stemOf(line string) string {
	if bracket := strings.IndexAny(line, `[\`); bracket >= 0 {
		line = line[:bracket]
	}

	stem := ""
	isSpecial := func(r rune) bool { return strings.ContainsRune("!*?/ ", r) }
	for piece := range strings.FieldsFuncSeq(line, isSpecial) {
		if len(piece) > len(stem) {
			stem = piece
		}
	}
	return stem
}

// Excludes reports whether a file's contents are withheld. Its name may be a shell's pattern.
func (r *Redactor) Excludes(file string) bool {
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	if r.copies[file] || r.copiedNames[path.Base(file)] {
		return true
	}
	if isExcluded, isKnown := r.judged.Load(file); isKnown {
		return isExcluded.(bool)
	}

	original := withoutBackupEnding(file)
	isExcluded := r.excluded.match(file) || (original != file && r.excluded.match(original)) || r.excluded.matchGlob(file)
	r.judged.Store(file, isExcluded)
	return isExcluded
}

// matchGlob reports whether a shell's pattern is meant for an excluded file.
func (p patterns) matchGlob(file string) bool {
	directory, name := path.Split(strings.ToLower(file))
	if !isNarrowGlob(name) {
		return false
	}

	return slices.ContainsFunc(p, func(excluded pattern) bool {
		mayBe, _ := path.Match(name, excluded.stem) // a malformed pattern matches nothing
		return mayBe && p.match(directory+excluded.stem)
	})
}

// withoutBackupEnding returns the name of the file that a backup was made of.
func withoutBackupEnding(file string) string {
	if ending := path.Ext(file); words.Has(".bak .backup .old .orig .save .tmp .gz .bz2 .xz .zst", ending) {
		return strings.TrimSuffix(file, ending)
	}
	return strings.TrimSuffix(file, "~")
}

// isNarrowGlob tells ".e*" and "*secret*", which are meant for particular files, from "*.json".
func isNarrowGlob(name string) bool {
	wildcard := strings.IndexAny(name, "*?[")
	if wildcard != 0 {
		return wildcard > 0
	}
	return strings.Contains(name, "env") || strings.Contains(name, "secret") || strings.Contains(name, "credential")
}

// match reports whether a clean path with slashes is excluded. The top of the repository is not
// known for a session from elsewhere, so a pattern may start at any directory.
func (p patterns) match(file string) bool {
	file = strings.ToLower(file)
	for _, pattern := range slices.Backward(p) {
		if !strings.Contains(file, pattern.stem) {
			continue
		}

		names := strings.Split(file, "/")
		for i := range names {
			// The path may be a directory's, as in "grep -r . ~/.aws".
			if result := pattern.Match(names[i:], true); result != gitignore.NoMatch {
				return result == gitignore.Exclude
			}
		}
	}
	return false
}

package redact

import (
	"strings"

	"provenance/internal/base/lazy"
)

// Some text shows by its form where it came from, whichever program printed it.

// commonVariable finds a variable that nearly every process has, as a line of a list or a member of an object.
var commonVariable = lazy.Regexp(`(?m)(?:^[ \t]*|\x00|[{,] ?)["']?(` + commonVariables + `)["']?(?:=|: ?)["']?[\w/]`)

const commonVariables = `PATH|HOME|PWD|OLDPWD|SHELL|SHLVL|USER|LOGNAME|LANG|TERM|HOSTNAME|TMPDIR`

// isEnvironment reports whether an output lists a process's environment.
func isEnvironment(output string) bool {
	const enough = 4

	// Most outputs are told apart without the pattern, which is slow.
	hasPath := strings.Contains(output, "PATH") && strings.Contains(output, "/bin")
	if !hasPath || !strings.Contains(output, "HOME") {
		return false
	}

	seen := map[string]bool{}
	for _, match := range commonVariable().FindAllStringSubmatch(output, -1) {
		seen[match[1]] = true
	}
	return seen["PATH"] && len(seen) >= enough
}

var keyLineRule = &rule{id: "key-line"}

// keyLinesIn finds lines from the middle of a key, as blame or sed shows them: without the BEGIN
// and END that the rules look for. A line of a certificate looks the same, and goes too.
func keyLinesIn(text string) (secrets []secret) {
	const pemWidth, openSSHWidth = 64, 70

	offset := 0
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		if len(line) < pemWidth {
			continue
		}

		// In source code, the line is a string.
		body := strings.Trim(withoutGutter(line), " \t\r\n\"'`,;")
		body = strings.TrimSuffix(strings.TrimSuffix(body, `" +`), `\n`)
		hasWidth := len(body) == pemWidth || len(body) == openSSHWidth
		if hasWidth && hasOnlyLettersAnd(body, digits+"+/=") && hasBothCases(body) && looksRandom(body) {
			start += strings.Index(line, body)
			secrets = append(secrets, secret{span{start, start + len(body)}, keyLineRule})
		}
	}
	return secrets
}

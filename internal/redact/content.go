package redact

import (
	"regexp"
	"strings"
	"sync"
)

// Some text shows by its form where it came from, whichever program printed it.

// commonVariable finds a variable that nearly every process has, as a line of a list or a member of an object.
var commonVariable = sync.OnceValue(func() *regexp.Regexp {
	const names = `PATH|HOME|PWD|OLDPWD|SHELL|SHLVL|USER|LOGNAME|LANG|TERM|HOSTNAME|TMPDIR`
	return regexp.MustCompile(`(?m)(?:^[ \t]*|\x00|[{,] ?)["']?(` + names + `)["']?(?:=|: ?)["']?[\w/]`)
})

// isEnvironment reports whether an output lists a process's environment.
func isEnvironment(output string) bool {
	const enough = 4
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
		if hasWidth && hasOnlyLettersAnd(body, "0123456789+/=") && hasBothCases(body) && looksRandom(body) {
			start += strings.Index(line, body)
			secrets = append(secrets, secret{span{start, start + len(body)}, keyLineRule})
		}
	}
	return secrets
}

const secretDataMark = markPrefix + "kubernetes-secret]"

var secretKind = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)\bkind: Secret\r?$`) })

// withholdSecretData returns text without the values of the Kubernetes Secrets in it, and their lines.
func withholdSecretData(text string) (kept, hidden string) {
	if !strings.Contains(text, "kind: Secret") {
		return text, ""
	}

	var shown, withheld strings.Builder
	for document := range strings.SplitAfterSeq(text, "---\n") {
		if secretKind().MatchString(document) {
			splitSecretData(document, &shown, &withheld)
		} else {
			shown.WriteString(document)
		}
	}
	return shown.String(), withheld.String()
}

// splitSecretData replaces the values that are indented under "data:" or "stringData:" in one YAML document.
func splitSecretData(document string, shown, withheld *strings.Builder) {
	const outsideData = -1
	dataIndent := outsideData

	for line := range strings.Lines(document) {
		plain := withoutGutter(strings.TrimRight(line, "\r\n"))
		content := strings.TrimLeft(plain, " +-") // with the sign of a diff or a list
		indent := len(plain) - len(content)
		if content != "" && indent <= dataIndent {
			dataIndent = outsideData
		}
		if content == "data:" || content == "stringData:" {
			dataIndent = indent
		}

		// A line of a long value has no name.
		_, value, hasName := strings.Cut(content, ": ")
		if !hasName {
			value = content
		}
		isTemplate := strings.Contains(value, "{{") || strings.Contains(value, "${")
		isData := dataIndent != outsideData && indent > dataIndent
		if !isData || value == "" || isTemplate || strings.HasPrefix(value, markPrefix) {
			shown.WriteString(line)
			continue
		}

		at := strings.LastIndex(line, value)
		shown.WriteString(line[:at] + secretDataMark + line[at+len(value):])
		withheld.WriteString(content + "\n")
	}
}

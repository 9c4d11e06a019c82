package redact

import (
	"strings"

	"provenance/internal/base/lazy"
)

const secretDataMark = markPrefix + "kubernetes-secret]"

var secretKind = lazy.Regexp(`(?m)\bkind: Secret\r?$`)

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

// withholdSecretLines does the same to neighbouring lines, in place.
func withholdSecretLines(lines []string) {
	kept, hidden := withholdSecretData(strings.Join(lines, "\n"))
	if hidden == "" {
		return
	}

	parts := strings.Split(kept, "\n")
	for i, line := range lines {
		count := strings.Count(line, "\n") + 1
		lines[i], parts = strings.Join(parts[:count], "\n"), parts[count:]
	}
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

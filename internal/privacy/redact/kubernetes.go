package redact

import (
	"encoding/base64"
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

var encodedEntry = lazy.Regexp(`^ +[\w.-]+: +["']?([A-Za-z0-9+/]{11,}={0,2})["']?\s*$`)

// withoutEncodedValue is for a line of YAML whose kind is out of sight. Text in base64 is how a Secret holds its data.
func withoutEncodedValue(line string) string {
	match := encodedEntry().FindStringSubmatchIndex(line)
	if match == nil {
		return line
	}

	start, end := match[2], match[3]
	value, err := base64.StdEncoding.DecodeString(line[start:end])
	if err != nil || !isPrintable(strings.Join(strings.Fields(string(value)), " ")) {
		return line
	}
	return line[:start] + secretDataMark + line[end:]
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

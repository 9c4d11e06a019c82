// Package trailer reads and adds session trailers, such as "Omp-Session: <id>", in the raw
// bytes of a commit message.
package trailer

import "strings"

// Session is one agent's session, as a commit message names it.
type Session struct {
	// Agent is a name in lower case, such as "omp" or "claude-code".
	Agent string
	ID    string
}

// String returns the trailer line, without a line ending: "Claude-Code-Session: <id>".
func (s Session) String() string {
	words := strings.Split(s.Agent+"-session", "-")
	for i, word := range words {
		if word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "-") + ": " + s.ID
}

// ParseID returns the canonical spelling of a session id: a UUID or 16 to 17 hex digits, in
// lower case, or "ses_" and 26 letters and digits. Such an id is safe in a path and in a ref name.
func ParseID(text string) (id string, ok bool) {
	const hex, alphanumeric = "0123456789abcdefABCDEF", "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	random, isOpencode := strings.CutPrefix(text, "ses_")
	isUUID := len(text) == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' && strings.Count(text, "-") == 4
	switch {
	case isOpencode && len(random) == 26 && strings.TrimLeft(random, alphanumeric) == "":
		return text, true
	case isUUID && strings.TrimLeft(text, hex+"-") == "", (len(text) == 16 || len(text) == 17) && strings.TrimLeft(text, hex) == "":
		return strings.ToLower(text), true
	}
	return "", false
}

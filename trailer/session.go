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
	switch {
	case isOpencodeID(text):
		return text, true
	case isUUID(text) || isShortHexID(text):
		return strings.ToLower(text), true
	default:
		return "", false
	}
}

const (
	hexDigits     = "0123456789abcdefABCDEF"
	alphanumerics = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func isOpencodeID(text string) bool {
	random, hasPrefix := strings.CutPrefix(text, "ses_")
	return hasPrefix && len(random) == 26 && consistsOf(random, alphanumerics)
}

func isUUID(text string) bool {
	if len(text) != 36 || strings.Count(text, "-") != 4 {
		return false
	}

	hasDashesInPlace := text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-'
	return hasDashesInPlace && consistsOf(text, hexDigits+"-")
}

func isShortHexID(text string) bool {
	return (len(text) == 16 || len(text) == 17) && consistsOf(text, hexDigits)
}

func consistsOf(text, alphabet string) bool { return strings.TrimLeft(text, alphabet) == "" }

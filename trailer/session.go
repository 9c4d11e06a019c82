// Package trailer reads and adds session trailers, such as "Omp-Session: <id>", in the raw
// bytes of a commit message.
package trailer

import (
	"regexp"
	"strings"
	"sync"
)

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

var idShape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:((?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,17})|ses_[0-9A-Za-z]{26})$`)
})

// ParseID returns the canonical spelling of a session id: a UUID or 16 to 17 hex digits, in
// lower case, or "ses_" and 26 letters and digits. Such an id is safe in a path and in a ref name.
func ParseID(text string) (id string, ok bool) {
	match := idShape().FindStringSubmatch(text)
	switch {
	case match == nil:
		return "", false
	case match[1] != "":
		return strings.ToLower(text), true
	default:
		return text, true
	}
}

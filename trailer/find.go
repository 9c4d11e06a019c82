package trailer

import (
	"bytes"
	"slices"
	"strings"
)

// Mention is a session that a message names.
type Mention struct {
	Session
	// Final is true when the line stands unindented in the message's last paragraph, as a
	// trailer does. A squash leaves lines elsewhere.
	Final bool
}

// Find returns the sessions of the given agents that message names on lines of their own, once
// each: those of the last paragraph first, then the others in order. A line may be indented or
// bulleted, and the key may have any letter case.
func Find(message []byte, agents []string) []Mention {
	// Any paragraph may turn out to be the last, so its mentions are final until another begins.
	var final, earlier []Mention
	paragraphEnded := false

	for line := range bytes.Lines(message) {
		text := strings.TrimSpace(string(line))
		if text == "" {
			paragraphEnded = true
			continue
		}
		if paragraphEnded {
			earlier = append(earlier, final...)
			final = nil
			paragraphEnded = false
		}

		bare := strings.TrimLeft(text, "*-+• \t")
		session, ok := parseLine(bare, agents)
		if !ok {
			continue
		}
		if isUnindented := bytes.HasPrefix(line, []byte(bare)); isUnindented {
			final = append(final, Mention{Session: session})
		} else {
			earlier = append(earlier, Mention{Session: session})
		}
	}

	for i := range final {
		final[i].Final = true
	}
	return firstOfEachSession(append(final, earlier...))
}

func firstOfEachSession(mentions []Mention) []Mention {
	seen := map[Session]bool{}
	return slices.DeleteFunc(mentions, func(mention Mention) bool {
		repeated := seen[mention.Session]
		seen[mention.Session] = true
		return repeated
	})
}

// parseLine reads "Agent-Session: id", for one of the agents.
func parseLine(line string, agents []string) (Session, bool) {
	key, value, _ := strings.Cut(line, ":")
	agent, isSessionKey := strings.CutSuffix(strings.ToLower(strings.TrimSpace(key)), "-session")
	if !isSessionKey || !slices.Contains(agents, agent) {
		return Session{}, false
	}

	id, ok := ParseID(strings.TrimSpace(value))
	return Session{Agent: agent, ID: id}, ok
}

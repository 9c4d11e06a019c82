package trailer

import (
	"slices"
	"strings"
)

// Signs are the ways in which an agent signs commits without naming a session of this machine. They are in lower
// case. A name alone is none, since people are called Claude and Devin too.
type Signs struct {
	// Agent is as in [Session], and Product is the name that people use, such as "Claude Code".
	Agent, Product string
	// Addresses and Accounts, which are GitHub's, are those of an author or a co-author.
	Addresses, Accounts []string
	// Footers are how the agent's own lines in a message begin.
	Footers []string
	// Links are how the lines begin that lead to a session on its maker's servers, with or without a key before them.
	Links []string
}

// Sign is a part of a commit that shows an agent.
type Sign struct {
	Agent string
	// Text is the line of the message, or the author.
	Text string
	// Meaning says it in words, such as "its message names Claude Code as a co-author".
	Meaning string
	// IsLink says that it leads to a cloud session.
	IsLink bool
}

// creditKeys are the trailers that name someone who had a hand in a commit.
var creditKeys = []string{"co-authored-by", "assisted-by", "generated-by"}

// FindSigns reads a commit's author, and the lines of its message. Prose that mentions an agent is no sign.
func FindSigns(known []Signs, author, email, message string) []Sign {
	var found []Sign
	for _, signs := range known {
		if signs.hasAddress(strings.ToLower(email)) {
			text := "Author: " + author + " <" + email + ">"
			found = append(found, Sign{Agent: signs.Agent, Text: text, Meaning: "its author is " + signs.Product})
		}
	}

	for line := range strings.Lines(message) {
		// A squash indents or bullets the lines that it gathers.
		text := strings.TrimSpace(strings.TrimLeft(line, "*-+•🤖 \t"))
		parts := partsOf(strings.ToLower(text))

		for _, signs := range known {
			sign := Sign{Agent: signs.Agent, Text: text}
			sign.Meaning, sign.IsLink = signs.meaningOf(parts)
			if sign.Meaning != "" && !slices.Contains(found, sign) {
				found = append(found, sign)
			}
		}
	}
	return found
}

// lineParts are a line of a message, in lower case, with what it has as a trailer.
type lineParts struct {
	whole, value string
	// credited is the address of someone who had a hand in the commit.
	credited string
}

func partsOf(line string) lineParts {
	parts := lineParts{whole: line}
	if key, value, _ := strings.Cut(line, ": "); !strings.Contains(key, " ") {
		parts.value = value
	}
	if key, _, _ := strings.Cut(line, ":"); slices.Contains(creditKeys, key) {
		_, address, _ := strings.Cut(line, "<")
		parts.credited, _, _ = strings.Cut(address, ">")
	}
	return parts
}

// meaningOf is empty for a line that is not the agent's own and does not credit it.
func (s Signs) meaningOf(line lineParts) (meaning string, isLink bool) {
	switch {
	case startsWithAny(line.whole, s.Links) || startsWithAny(line.value, s.Links):
		return "its message links to a cloud session of " + s.Product, true
	case startsWithAny(line.whole, s.Footers):
		return "its message says that " + s.Product + " generated it", false
	case line.credited != "" && s.hasAddress(line.credited):
		return "its message names " + s.Product + " as a co-author", false
	default:
		return "", false
	}
}

func startsWithAny(text string, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

func (s Signs) hasAddress(address string) bool {
	account, isGitHub := strings.CutSuffix(address, "@users.noreply.github.com")
	if !isGitHub {
		return slices.Contains(s.Addresses, address)
	}

	// The account's number may come first, as in "123+copilot".
	account = account[strings.IndexByte(account, '+')+1:]
	return slices.Contains(s.Accounts, account)
}

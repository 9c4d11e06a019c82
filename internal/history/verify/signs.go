package verify

import (
	"slices"
	"strings"

	"provenance/internal/git"
)

// A sign is a part of a commit, other than a session's id, that shows an agent.
type sign struct{ agent, text string }

// A signature is how an agent signs commits. A name alone is none, since people are called Claude and Devin too.
type signature struct {
	// agent is the name that its sessions have, if provenance reads them.
	agent string
	// addresses and accounts, which are GitHub's, are those of an author or a co-author.
	addresses, accounts []string
	// lines are how the agent's own lines in a message begin.
	lines []string
}

// signatures are in lower case.
var signatures = []signature{
	{
		agent:     "claude-code",
		addresses: []string{"noreply@anthropic.com", "claude@anthropic.com"},
		accounts:  []string{"claude[bot]", "anthropic-claude[bot]", "claude-code-action[bot]"},
		lines:     []string{"generated with [claude code]", "generated with claude code", "claude-session: http"},
	},
	{
		agent:     "codex",
		addresses: []string{"noreply@openai.com", "codex@openai.com"},
		accounts:  []string{"openai-codex[bot]", "chatgpt-codex-connector[bot]"},
		lines:     []string{"generated with [codex]", "generated with codex"},
	},
	{
		agent:     "opencode",
		addresses: []string{"noreply@opencode.ai"},
		accounts:  []string{"opencode-agent[bot]"},
		lines:     []string{"generated with [opencode]", "generated with opencode"},
	},
	{agent: "pi", addresses: []string{"noreply@pi.dev"}, lines: []string{"generated-by: pi "}},
	{
		agent:     "copilot",
		addresses: []string{"copilot@github.com"},
		accounts:  []string{"copilot", "copilot[bot]", "copilot-swe-agent[bot]"},
	},
	{agent: "kilo", accounts: []string{"kiloconnect[bot]"}},
	{agent: "qwen", addresses: []string{"qwen-coder@alibabacloud.com"}},
	{agent: "gemini", accounts: []string{"gemini-cli", "gemini-cli[bot]", "gemini-code-assist[bot]"}},
	{agent: "cursor", addresses: []string{"cursoragent@cursor.com"}, accounts: []string{"cursor[bot]"}},
	{agent: "aider", addresses: []string{"noreply@aider.chat", "aider@aider.chat"}},
	{agent: "devin", accounts: []string{"devin-ai-integration[bot]"}},
}

// creditKeys are the trailers that name someone who had a hand in a commit.
var creditKeys = []string{"co-authored-by", "assisted-by", "generated-by"}

// signsOf reads a commit's author, and the lines of its message. Prose that mentions an agent is no sign.
func signsOf(commit git.Commit) []sign {
	var signs []sign
	for _, known := range signatures {
		if known.hasAddress(strings.ToLower(commit.AuthorEmail)) {
			signs = append(signs, sign{known.agent, "Author: " + commit.Author + " <" + commit.AuthorEmail + ">"})
		}
	}

	for line := range strings.Lines(commit.Message) {
		// A squash indents or bullets the lines that it gathers.
		text := strings.TrimSpace(strings.TrimLeft(line, "*-+•🤖 \t"))
		lower := strings.ToLower(text)

		for _, known := range signatures {
			found := sign{known.agent, text}
			if known.hasLine(lower) && !slices.Contains(signs, found) {
				signs = append(signs, found)
			}
		}
	}
	return signs
}

// hasLine reports whether a line, in lower case, is the agent's own or credits it.
func (s signature) hasLine(line string) bool {
	if slices.ContainsFunc(s.lines, func(start string) bool { return strings.HasPrefix(line, start) }) {
		return true
	}

	key, person, _ := strings.Cut(line, ":")
	_, address, _ := strings.Cut(person, "<")
	address, _, _ = strings.Cut(address, ">")
	return slices.Contains(creditKeys, key) && s.hasAddress(address)
}

func (s signature) hasAddress(address string) bool {
	account, isGitHub := strings.CutSuffix(address, "@users.noreply.github.com")
	if !isGitHub {
		return slices.Contains(s.addresses, address)
	}

	// The account's number may come first, as in "123+copilot".
	account = account[strings.IndexByte(account, '+')+1:]
	return slices.Contains(s.accounts, account)
}

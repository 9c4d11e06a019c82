package omp

import (
	"cmp"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/transcript"
)

// skillPrompt is the customType under which omp files "/skill:NAME text".
const skillPrompt = "skill-prompt"

// sender is how omp says who wrote a message under the user's name.
type sender struct {
	Attribution string `json:"attribution"`
	Synthetic   bool   `json:"synthetic"`
}

// classify says whether a message under the user's name is a prompt, and returns the words that were typed.
func classify(text string, from sender, isSubagent bool) (transcript.Kind, string) {
	// All that a subagent is asked comes from an agent.
	isInjected := from.Synthetic || (from.Attribution == "agent" && !isSubagent)
	if isInjected || markup.IsNotice(text) {
		return transcript.Note, text
	}

	// pi puts attached files, and a skill's body, before the person's words.
	text = markup.Without(text, "file")
	if element, words, ok := markup.Leading(text); ok && element.Name == "skill" {
		return transcript.Prompt, skillCommand(element.Attribute("name"), words)
	}

	for _, preamble := range []string{"Complete assignment thoroughly:", "Complete the assignment below, thoroughly:"} {
		text = strings.TrimPrefix(text, preamble)
	}
	return transcript.Prompt, markup.Request(strings.TrimSpace(text))
}

// typedSkill returns the command behind a skillPrompt entry, whose content is the skill's body.
func typedSkill(details jsonl.Raw) string {
	var skill struct {
		Name   string `json:"name"`
		Args   string `json:"args"`
		Prompt string `json:"prompt"`
	}
	_ = jsonl.Unmarshal(details, &skill) // the command is worth a prompt by itself
	return cmp.Or(skill.Prompt, skillCommand(skill.Name, skill.Args))
}

func skillCommand(name, words string) string {
	return strings.TrimSpace("/skill:" + name + " " + words)
}

func isSubagent(path string) bool {
	stem := stemOf(path)
	return rootStem(stem) != stem
}

// Package markup reads the XML-like tags in which agents wrap the text that they add to a conversation.
package markup

import (
	"cmp"
	"slices"
	"strings"
)

// Element is a tag with what it encloses.
type Element struct {
	Name       string
	Attributes string
	Content    string
}

// Leading returns the element with which text starts, and the text after it.
func Leading(text string) (element Element, rest string, ok bool) {
	if !strings.HasPrefix(text, "<") {
		return Element{}, text, false
	}

	tag, after, _ := strings.Cut(text[1:], ">")
	element.Name, element.Attributes, _ = strings.Cut(tag, " ")
	element.Content, rest, ok = strings.Cut(after, "</"+element.Name+">")
	if !ok {
		return Element{}, text, false
	}
	return element, strings.TrimSpace(rest), true
}

// Attribute returns the value of an attribute, or "".
func (e Element) Attribute(name string) string {
	_, value, _ := strings.Cut(" "+e.Attributes, " "+name+`="`)
	value, _, _ = strings.Cut(value, `"`)
	return value
}

// Inside returns the content of the first element with a name, wherever it stands in text.
func Inside(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	text, _, _ = strings.Cut(text, "</"+name+">")
	return text
}

// Without returns text without the elements of the given names at its start.
func Without(text string, names ...string) string {
	for text = strings.TrimSpace(text); ; {
		element, rest, ok := Leading(text)
		if !ok || !slices.Contains(names, element.Name) {
			return text
		}
		text = rest
	}
}

// IsNotice reports whether text is nothing but elements such as <agent-message>. Programs give
// their tags compound names, which tells them from the <div> or <task> that a person might send.
func IsNotice(text string) bool {
	for text = strings.TrimSpace(text); ; {
		element, rest, ok := Leading(text)
		if !ok || !isProgramsOwn(element.Name) || slices.Contains(requestTags, element.Name) {
			return false
		}
		if rest == "" {
			return true
		}
		text = rest
	}
}

func isProgramsOwn(tag string) bool {
	return strings.ContainsAny(tag, "-_") && !strings.HasPrefix(tag, "pasted")
}

// requestTags are those in which a program that wraps an agent passes on what the person typed.
var requestTags = []string{"user_query", "user_request", "user_message", "user_prompt", "user-request"}

// Request returns a prompt without the instructions that a wrapping program put before or after the person's words.
// A prompt that has nothing else is returned whole.
func Request(prompt string) string {
	words := strings.TrimSpace(prompt)
	for {
		element, rest, ok := Leading(words)
		if !ok || !isInstruction(element.Name) {
			break
		}
		words = rest
	}

	for strings.HasSuffix(words, ">") {
		tag := strings.TrimSuffix(words[strings.LastIndex(words, "<")+1:], ">")
		name, isClosing := strings.CutPrefix(tag, "/")
		at := strings.LastIndex(words, "\n<"+name)
		if !isClosing || !isInstruction(name) || at < 0 {
			break
		}
		words = strings.TrimSpace(words[:at])
	}

	if element, rest, ok := Leading(words); ok && rest == "" && slices.Contains(requestTags, element.Name) {
		words = strings.TrimSpace(element.Content)
	}
	return cmp.Or(words, prompt)
}

// isInstruction tells <system_instruction> from the <error_log> or <my-button> that a person might send.
func isInstruction(tag string) bool {
	words := strings.FieldsFunc(strings.ToLower(tag), func(r rune) bool { return r == '-' || r == '_' })
	isTelling := func(word string) bool {
		return slices.Contains([]string{"system", "instruction", "instructions", "context", "reminder", "environment"}, word)
	}
	return isProgramsOwn(tag) && slices.ContainsFunc(words, isTelling)
}

// StartsWithAny reports whether text has one of the prefixes, by which an agent's own words are known.
func StartsWithAny(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

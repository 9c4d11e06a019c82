// Package markup reads the XML-like tags in which agents wrap the text that they add to a conversation.
package markup

import (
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
		isProgramsOwn := strings.ContainsAny(element.Name, "-_") && !strings.HasPrefix(element.Name, "pasted")
		if !ok || !isProgramsOwn {
			return false
		}
		if rest == "" {
			return true
		}
		text = rest
	}
}

// StartsWithAny reports whether text has one of the prefixes, by which an agent's own words are known.
func StartsWithAny(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

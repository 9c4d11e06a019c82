// Package ahocorasick finds the stop words of betterleaks' filters.
//
// betterleaks imports github.com/rrethy/ahocorasick for this, which not every module proxy serves.
// The main go.mod puts this module in its place. It has only the names that betterleaks uses, and
// leaves the search to the library that the redactor uses for its keywords.
package ahocorasick

import (
	"slices"

	automata "github.com/coregx/ahocorasick"
)

// Matcher finds any of a set of words.
type Matcher struct{ automaton *automata.Automaton }

// Match is a word that was found.
type Match struct{ Word []byte }

// CompileStrings returns a matcher for words. An empty word matches nothing.
func CompileStrings(words []string) *Matcher {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "" })

	// The only error left is for a list without words, and then there is nothing to find.
	automaton, _ := automata.NewBuilder().AddStrings(words).Build()
	return &Matcher{automaton}
}

// FindAllString returns every word in text, also those that overlap.
func (m *Matcher) FindAllString(text string) []Match {
	if m.automaton == nil {
		return nil
	}

	var matches []Match
	for _, hit := range m.automaton.FindAllOverlapping([]byte(text)) {
		matches = append(matches, Match{m.automaton.Pattern(hit.PatternID)})
	}
	return matches
}

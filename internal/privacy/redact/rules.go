package redact

import (
	"maps"
	"slices"
	"sync"

	"github.com/coregx/ahocorasick"
)

// rule finds one kind of secret by how it looks.
type rule struct {
	id string
	// specificity decides which rule names a secret that several find: the highest.
	specificity int
	// secretGroup is the group that holds the secret. Zero means the first that matched, or else the whole.
	secretGroup int
	pattern     func() compiled
	// anchored is true if each match starts with a keyword. pattern then matches only at the start of a text.
	anchored bool
	harmless []filter
	// isOrdinary, if set, takes the place of the filters.
	isOrdinary func(name, value string) bool
}

// filter reports whether a match is known to be no secret, such as a placeholder.
type filter func(finding map[string]any) bool

// ruleSet has every rule, by the words near which it can match.
type ruleSet struct {
	keywords  *ahocorasick.Automaton
	byKeyword map[string][]*rule
	// commonWords finds the words of programming, which a generated secret does not consist of.
	commonWords func() *ahocorasick.Automaton
}

var loadRules = sync.OnceValues(func() (*ruleSet, error) {
	set := &ruleSet{byKeyword: map[string][]*rule{}}
	if err := set.addUpstreamRules(); err != nil {
		return nil, err
	}
	set.addOwnRules()

	var err error
	keywords := slices.Sorted(maps.Keys(set.byKeyword))
	set.keywords, err = ahocorasick.NewBuilder().AddStrings(keywords).Build()
	return set, err
})

// anchoredRules start with one of their keywords, and those are common enough for it to matter.
var anchoredRules = []string{
	genericRule, "generic-password", "aws-secret-access-key",
	"url-password", "url-token", "authorization-header", "secret-variable", "key-variable", "quoted-password",
}

func (s *ruleSet) add(rule *rule, pattern string, keywords []string) {
	rule.anchored = slices.Contains(anchoredRules, rule.id)
	if rule.anchored {
		pattern = `^(?:` + pattern + `)`
	}
	rule.pattern = compileLazily(pattern)

	for _, keyword := range keywords {
		s.byKeyword[keyword] = append(s.byKeyword[keyword], rule)
	}
}

package redact

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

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
	// scan, if set, takes the place of the pattern. It is given each keyword's place, and the text in small letters.
	scan func(text string, keyword span, lower string) []span
}

// filter reports whether a match is known to be no secret, such as a placeholder.
type filter func(finding map[string]any) bool

// ruleSet has every rule, by the words near which it can match.
type ruleSet struct {
	keywords  *ahocorasick.Automaton
	byKeyword map[string][]*rule
	// commonWords finds the words of programming, which a generated secret does not consist of.
	commonWords func() *ahocorasick.Automaton
	// byContext has only the rules that know a secret by what stands beside it, and so miss a bare repeat.
	byContext *ruleSet

	// likenesses has those of the values that have been judged, and remembered counts them.
	likenesses sync.Map
	remembered atomic.Int64
}

var loadRules = sync.OnceValues(func() (*ruleSet, error) {
	set := &ruleSet{byKeyword: map[string][]*rule{}}
	if err := set.addUpstreamRules(); err != nil {
		return nil, err
	}
	set.addContextRules()
	set.addKeyRules()

	set.byContext = &ruleSet{byKeyword: map[string][]*rule{}, commonWords: set.commonWords}
	set.byContext.addContextRules()
	return set, errors.Join(set.indexKeywords(), set.byContext.indexKeywords())
})

func (s *ruleSet) indexKeywords() (err error) {
	keywords := slices.Sorted(maps.Keys(s.byKeyword))
	s.keywords, err = ahocorasick.NewBuilder().AddStrings(keywords).Build()
	return err
}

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
	s.addKeywords(rule, keywords)
}

func (s *ruleSet) addKeywords(rule *rule, keywords []string) {
	for _, keyword := range keywords {
		s.byKeyword[keyword] = append(s.byKeyword[keyword], rule)
	}
}

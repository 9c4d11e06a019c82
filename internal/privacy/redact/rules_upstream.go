package redact

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/coregx/ahocorasick"
)

// Only the rules and filters of betterleaks are linked, not its detector. The detector would
// slow the start of every git hook, and it is built to report few findings where we must miss few.

// genericRule finds a value by a name such as "key" or "token".
const genericRule = "generic-api-key"

// Most rules want a quote or a space after the secret, as in source code. Prose and URLs have other marks there.
const (
	codeEnding  = `(?:\\?['"\x60]|[\s;]|\\[nr]|$)`
	proseEnding = `(?:\\?['"\x60]|[\s;,)\]}<>&@|!?*]|[.:](?:[\s'"\\)]|$)|[^\x00-\x7f]|\\[nrt]|$)`
)

func (s *ruleSet) addUpstreamRules() error {
	upstream, err := config.Default()
	if err != nil {
		return fmt.Errorf("load secret rules: %w", err)
	}
	newFilter, err := filterMaker(upstream)
	if err != nil {
		return fmt.Errorf("load secret filters: %w", err)
	}
	placeholders := newFilter(upstream.Filter)

	for _, source := range upstream.GetOrderedRules() {
		if !isUseful(source) {
			continue
		}

		next := &rule{id: source.RuleID, specificity: source.Specificity, secretGroup: source.SecretGroup}
		if source.Confidence != "high" {
			next.harmless = append(next.harmless, placeholders)
		}
		if source.Filter != "" {
			next.harmless = append(next.harmless, newFilter(source.Filter))
		}
		if source.RuleID == "generic-password" {
			next.harmless = append([]filter{isSentence}, next.harmless...)
		}
		if source.RuleID == genericRule {
			s.commonWords = sync.OnceValue(func() *ahocorasick.Automaton { return listedWords(source.Filter) })
			next.isOrdinary = s.isOrdinarySetting
		}

		pattern := strings.ReplaceAll(source.Regex.String(), codeEnding, proseEnding)
		s.add(next, pattern, source.Keywords)
	}
	return nil
}

func isUseful(source config.Rule) bool {
	// Outside Terraform files, generic-password does that rule's job better.
	if source.Regex == nil || source.RuleID == "hashicorp-tf-password" {
		return false
	}
	return !source.SkipReport || isSecretPart(source.RuleID)
}

// isSecretPart tells the secret parts of a credential from its user name or host. betterleaks
// reports a part only beside the others, but a transcript may show each alone.
func isSecretPart(id string) bool {
	parts := []string{"-secret", "-passphrase", "-security-token", "-consumer-key"}
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(id, part) })
}

// filterMaker returns what turns an expression of betterleaks into a filter, which is compiled on first use.
func filterMaker(upstream *config.Config) (func(expression string) filter, error) {
	// This returns the interpreter, and compiles nothing. Filters have no access to the network.
	interpreter, err := upstream.CompileValidation()
	if err != nil {
		return nil, err
	}

	compile := func(expression string) filter {
		// Without a tokenizer, which is slow to load, the filters let fewer matches off.
		program, err := interpreter.CompileFilter(expression, nil)
		if err != nil {
			return func(map[string]any) bool { return false } // what cannot be judged is redacted
		}

		return func(finding map[string]any) bool {
			harmless, err := interpreter.EvalFilter(program, finding, map[string]string{"path": ""})
			return err == nil && harmless
		}
	}

	return func(expression string) filter {
		compiled := sync.OnceValue(func() filter { return compile(expression) })
		return func(finding map[string]any) bool { return compiled()(finding) }
	}, nil
}

// Package redact takes secrets out of text and events that are about to leave the machine.
//
// It applies the rules of betterleaks, and a few of its own, offline. A comment such as
// "gitleaks:allow" has no effect.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Redactor is safe for concurrent use.
type Redactor struct {
	rules    *ruleSet
	excluded patterns
}

// New returns a redactor that also withholds the contents of files that match exclude, which
// holds ignore-file patterns. They are added to the default ones, which "!" can take back.
func New(exclude []string) (*Redactor, error) {
	excluded, err := parsePatterns(slices.Concat(defaultExclude, exclude))
	if err != nil {
		return nil, err
	}
	rules, err := loadRules()
	if err != nil {
		return nil, err
	}
	return &Redactor{rules, excluded}, nil
}

// Text returns text with each secret replaced by "[REDACTED:rule]". It drops terminal escape
// sequences, behind which a secret could hide.
func (r *Redactor) Text(text string) string { return r.textBetween("", text, "") }

// textBetween is Text for a value that stands between before and after, which rules may look at.
func (r *Redactor) textBetween(before, text, after string) string {
	if strings.Contains(text, "\x1b") {
		text = ansi.Strip(text)
	}
	secrets := r.rules.find(before + text + after)
	if len(secrets) == 0 {
		return text
	}
	slices.SortFunc(secrets, func(a, b secret) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.rule.specificity, a.rule.specificity), cmp.Compare(a.rule.id, b.rule.id))
	})
	var out strings.Builder
	done := 0
	for _, secret := range secrets {
		start, end := max(secret.start-len(before), 0), min(secret.end-len(before), len(text))
		if start >= end {
			continue
		}
		if start >= done {
			out.WriteString(text[done:start] + markPrefix + secret.rule.id + "]")
		}
		done = max(done, end)
	}
	return out.String() + text[done:]
}

const markPrefix = "[REDACTED:"

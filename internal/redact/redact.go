// Package redact takes secrets out of text and events that are about to leave the machine.
//
// It goes by three things:
//   - Where text came from: an excluded file, or a command whose job is to print secrets (withhold.go).
//   - What text looks like, by the rules of betterleaks and a few of its own, offline (find.go).
//     A comment such as "gitleaks:allow" has no effect.
//   - What the rest of the tree shows: a secret-like value in withheld text is removed wherever
//     else it stands (learn.go).
package redact

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"provenance/transcript"
)

// Redactor is safe for concurrent use.
type Redactor struct {
	rules    *ruleSet
	excluded patterns
	learned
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
	return newRedactor(rules, excluded), nil
}

func newRedactor(rules *ruleSet, excluded patterns) *Redactor {
	return &Redactor{rules, excluded, learned{
		values: newValueSet(),
		copies: map[string]bool{},
		calls:  map[string]reason{},
		steps:  map[step]transcript.Event{},
	}}
}

// Text returns text with each secret replaced by "[REDACTED:rule]". It drops terminal escape
// sequences, behind which a secret could hide.
// Once ctx has ended it stops, and returns a mark in place of the whole text.
func (r *Redactor) Text(ctx context.Context, text string) string {
	return r.textBetween(ctx, "", text, "")
}

// textBetween is Text for a value that stands between before and after, which rules may look at.
func (r *Redactor) textBetween(ctx context.Context, before, text, after string) string {
	text = withoutEscapes(text)
	whole := before + text + after
	secrets := append(r.rules.find(ctx, whole), r.values.find(whole)...)

	if ctx.Err() != nil {
		return UncheckedMark
	}
	if len(secrets) == 0 {
		return text
	}

	slices.SortFunc(secrets, func(a, b secret) int {
		return cmp.Or(
			cmp.Compare(a.start, b.start),
			cmp.Compare(b.rule.specificity, a.rule.specificity),
			cmp.Compare(a.rule.id, b.rule.id),
		)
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

// UncheckedMark stands for text that could not be searched for secrets.
const UncheckedMark = markPrefix + "unchecked]"

func withoutEscapes(text string) string {
	if strings.Contains(text, "\x1b") {
		return ansi.Strip(text)
	}
	return text
}

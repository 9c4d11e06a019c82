// Package redact takes secrets out of text and events that are about to leave the machine.
//
// It goes by three things:
//   - Where text came from: an excluded file, or a command whose job is to print secrets (withhold.go).
//   - What text looks like, by the rules of betterleaks and a few of its own, offline (find.go).
//     That includes the word, option or heading beside a value (named.go, options.go, columns.go).
//     A comment such as "gitleaks:allow" has no effect.
//   - What the rest of the tree shows: a secret-like value in withheld text, or beside its name, is
//     removed wherever else it stands (learn.go).
//
// A snapshot also loses what is not this repository's pushed work (scope.go).
package redact

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"provenance/transcript"
)

// Redactor finds secrets and replaces them with marks. It is safe for concurrent use.
type Redactor struct {
	rules    *ruleSet
	excluded patterns
	// judged has, by path, what the patterns say. A search's output names the same few files on every line.
	judged *sync.Map
	// scope is nil unless the text is for a snapshot.
	scope *Scope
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

	nothingYet := learned{
		values:      newValueSet(),
		copies:      map[string]bool{},
		copiedNames: map[string]bool{},
		calls:       map[string]reason{},
		steps:       map[step]transcript.Event{},
		foreign:     newForeign(),
	}
	return &Redactor{rules: rules, excluded: excluded, judged: new(sync.Map), learned: nothingYet}, nil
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
	secrets := r.find(ctx, before+text+after)
	if ctx.Err() != nil {
		return UncheckedMark
	}
	return withMarks(text, len(before), secrets)
}

// Lines is Text for neighbouring lines, without their newlines. Each line of a secret that spans
// several gets a mark of its own.
func (r *Redactor) Lines(ctx context.Context, lines []string) []string {
	redacted := make([]string, len(lines))
	for i, line := range lines {
		redacted[i] = withoutEscapes(line)
	}
	withholdSecretLines(redacted)
	secrets := r.find(ctx, strings.Join(redacted, "\n"))

	offset := 0
	for i, line := range redacted {
		for len(secrets) > 0 && secrets[0].end <= offset {
			secrets = secrets[1:]
		}

		redacted[i] = withMarks(line, offset, secrets)
		if ctx.Err() != nil {
			redacted[i] = UncheckedMark
		}
		offset += len(line) + len("\n")
	}
	return redacted
}

// find returns the secrets in text in order. Of those that start together, the most specific is first.
func (r *Redactor) find(ctx context.Context, text string) []secret {
	secrets := slices.Concat(r.rules.find(ctx, text), r.values.find(text), keyLinesIn(text))
	slices.SortFunc(secrets, func(a, b secret) int {
		return cmp.Or(
			cmp.Compare(a.start, b.start),
			cmp.Compare(b.rule.specificity, a.rule.specificity),
			cmp.Compare(a.rule.id, b.rule.id),
		)
	})
	return secrets
}

// withMarks replaces secrets in text, which stood at offset in what was searched. Secrets that overlap get one mark.
func withMarks(text string, offset int, secrets []secret) string {
	if len(secrets) == 0 {
		return text
	}

	var out strings.Builder
	done := 0
	for _, secret := range secrets {
		start := max(secret.start-offset, 0)
		end := min(secret.end-offset, len(text))
		if start >= len(text) {
			break
		}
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

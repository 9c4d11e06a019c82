package redact

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"provenance/internal/base/words"
	"provenance/transcript"
)

// namedValues returns the values that an event says are secret.
func (s *ruleSet) namedValues(ctx context.Context, event transcript.Event) (values []string) {
	texts := textsOf(event)
	if event.Input != "" {
		_, _ = rewriteStrings(event.Input, func(name, value string) string { // what is not JSON has no names
			texts = append(texts, name+`: "`+value+`"`)
			return ""
		})
	}

	for _, text := range texts {
		text = withoutEscapes(text)
		for _, found := range s.byContext.find(ctx, text) {
			value := text[found.start:found.end]
			values = append(values, value)
			if decoded, err := url.PathUnescape(value); err == nil && decoded != value {
				values = append(values, decoded)
			}
		}
	}
	return values
}

// distinctive returns the values, and the passwords inside them, that can be told from ordinary words elsewhere.
func (s *ruleSet) distinctive(values []string) []string {
	values = append(values, s.basicPasswords(values)...)
	return slices.DeleteFunc(values, func(value string) bool { return !s.isDistinctive(value) })
}

// answers returns the words that stand alone in answer to a question, a command or a path that names a secret.
func (l *learner) answers(event transcript.Event) (values []string) {
	const maxBytes, maxLines = 1000, 5

	question, answer := lastOfList(event.Command)+" "+strings.Join(event.Reads, " "), event.Output
	if event.Kind == transcript.Prompt {
		question, answer = l.lastWords, event.Text
	}
	if event.Text != "" {
		l.lastWords = event.Text[max(len(event.Text)-maxBytes, 0):]
	}
	if len(answer) > maxBytes || len(question) > maxBytes+1 || strings.Count(answer, "\n") > maxLines {
		return nil
	}

	for line := range strings.Lines(answer) {
		line = strings.TrimSpace(withoutGutter(line))
		if value := literalAt(line, 0); value.next == len(line) && l.rules.likenessOf(value) >= elaborate {
			values = append(values, value.text)
		}
	}
	if len(values) == 0 {
		return nil
	}

	names := strings.FieldsFunc(question, func(r rune) bool { return !isNameRune(r) && r != '-' })
	for i, name := range names {
		if labelOf(name) >= tokenLabelled || labelOf(names[max(i-1, 0)]+" "+name) >= tokenLabelled {
			return values
		}
	}
	return nil
}

// lastOfList returns the last pipeline of a command line, unless its words are names in code, or text to print.
func lastOfList(line string) string {
	last := strings.TrimSpace(line[strings.LastIndexAny(line, ";&\n")+1:])
	if program, _, _ := strings.Cut(last, " "); words.Has("git echo go cargo", program) || strings.Contains(last, "test") {
		return ""
	}
	return last
}

// basicPasswords returns the passwords of the values that are USER:PASSWORD in base64.
func (s *ruleSet) basicPasswords(values []string) (passwords []string) {
	for _, pair := range s.decodedPasswords(values) {
		if _, password, isPair := strings.Cut(pair, ":"); isPair {
			passwords = append(passwords, password)
		}
	}
	return passwords
}

// isDistinctive reports whether a value can be removed wherever it stands without spoiling other text.
func (s *ruleSet) isDistinctive(value string) bool {
	quoted := literal{text: value, isQuoted: true}
	switch like := s.likenessOf(quoted); {
	case len(value) < minValueLength || like == unlike:
		return false
	case like == plain:
		return isPassphrase(value) || (hasOnlyLettersAnd(value, digits) && s.mayBePassword(value))
	case like == mixed:
		return !slices.ContainsFunc(wordsOf(value), isFiller) || identifier().MatchString(value)
	default:
		return true
	}
}

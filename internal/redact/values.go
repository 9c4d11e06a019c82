package redact

import (
	"context"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"provenance/internal/shell"
)

// minValueLength keeps ports, flags and short words from being taken for secrets.
const minValueLength = 6

// valueSet finds any of many values in a text.
type valueSet struct {
	all map[string]bool
	// lengths has, by the first bytes of a value, how long the values are that start so.
	lengths map[string][]int
}

func newValueSet() valueSet { return valueSet{map[string]bool{}, map[string][]int{}} }

// add takes a value in the forms in which programs pass it on.
func (s valueSet) add(value string) {
	escaped := strings.ReplaceAll(strings.ReplaceAll(value, `\`, `\\`), `"`, `\"`)
	encoded := base64.RawStdEncoding.EncodeToString([]byte(value))

	for _, form := range []string{value, escaped, url.QueryEscape(value), encoded} {
		s.all[form] = true
		if start := form[:minValueLength]; !slices.Contains(s.lengths[start], len(form)) {
			s.lengths[start] = append(slices.Clip(s.lengths[start]), len(form)) // a copy of the set shares the old list
		}
	}
}

var knownValue = &rule{id: "known-value"}

func (s valueSet) find(text string) []secret {
	var secrets []secret
	for i := 0; len(s.all) > 0 && i+minValueLength <= len(text); i++ {
		for _, length := range s.lengths[text[i:i+minValueLength]] {
			if i+length <= len(text) && s.all[text[i:i+length]] {
				secrets = append(secrets, secret{span{i, i + length}, knownValue})
			}
		}
	}
	return secrets
}

var (
	// setting is a name and its value, as most formats write them.
	setting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([A-Za-z_][\w.-]*)["']?[ \t]*(?:=>|[:=])[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|([^\s"'{\[]+))`)
	})
	// placedPassword is one that a URL, .netrc, .pgpass or XML gives by its place.
	placedPassword = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`://[^\s:/@]*:([^\s/]+)@|\bpassword[ \t>]+([^\s=:<]+)|^[^\s:]+:(?:\d+|\*):[^\s:]+:[^\s:]+:(\S+)`)
	})
	// notAValue is a placeholder, a path, a web address, a duration or a piece of code.
	notAValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[<%]|\$[{(]|\$[A-Z_]+$|[~.]*/[\w./-]*$|\w+://|\d+[a-z]{1,7}$|[A-Za-z_][A-Za-z_.]*[(\[])` +
			`|(?i:^your|change.?(?:me|this)|example|placeholder|xxxx|\*\*\*|REDACTED)|^[A-Za-z_]+(?:\.[A-Za-z_]+)+$|^[A-Z]+(?:_[A-Z]+)+$`)
	})
	commitHash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{64})$`) })
)

// secretLike returns the values in a withheld text that would do harm if they were repeated.
// mayShowCommits says that hashes in it are more likely git's than secrets.
func (s *ruleSet) secretLike(ctx context.Context, text string, mayShowCommits bool) []string {
	var values []string
	if whole := strings.TrimSpace(text); !strings.ContainsAny(whole, " \t\n=:") && s.mayBePassword(whole) {
		values = append(values, whole)
	}

	for line := range strings.Lines(text) {
		if ctx.Err() != nil {
			return nil
		}
		values = append(values, s.secretLikeInLine(line)...)
		for _, part := range settingsOfList(line) {
			values = append(values, s.secretLikeInLine(part)...)
		}
		if strings.Contains(line, `\"`) {
			values = append(values, s.secretLikeInLine(shell.Unescape(line))...)
		}
	}

	for _, value := range values {
		// Kubernetes shows secrets in base64.
		decoded, err := base64.StdEncoding.DecodeString(value)
		if plain := strings.TrimSpace(string(decoded)); err == nil && isPrintable(plain) && s.mayBePassword(plain) {
			values = append(values, plain)
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return mayShowCommits && commitHash().MatchString(value) })
}

// settingsOfList splits a line that has several, as a connection string does. It returns nil for any other.
func settingsOfList(line string) []string {
	if strings.Count(line, "=") < 2 || !strings.ContainsAny(line, ";,&") {
		return nil
	}
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(";,&", r) })
}

func (s *ruleSet) secretLikeInLine(line string) []string {
	var values []string
	if strings.Contains(line, "password") || strings.Contains(line, "@") || strings.Count(line, ":") >= 4 {
		for _, match := range placedPassword().FindAllStringSubmatch(line, -1) {
			values = append(values, strings.Join(match[1:], ""))
		}
	}

	if alone := strings.TrimSpace(line); s.mayBeGenerated(alone) {
		values = append(values, alone)
	}

	unnamed := line
	if strings.ContainsAny(line, "=:") {
		unnamed = setting().ReplaceAllStringFunc(line, func(pair string) string {
			match := setting().FindStringSubmatch(pair)
			name, value := match[1], shell.Unescape(match[2])+match[3]+strings.TrimRight(match[4], ",;")
			switch {
			case isOrdinaryName(name):
				return " "
			case isSecretName(name) || strings.EqualFold(name, "value") || s.mayBeGenerated(value):
				values = append(values, value)
			}
			return pair
		})
	}
	values = slices.DeleteFunc(values, func(value string) bool { return !s.mayBePassword(value) })

	return append(values, s.generatedWords(unnamed)...)
}

// generatedWords returns the values in a line that need no telling name.
func (s *ruleSet) generatedWords(line string) []string {
	var values []string
	hasAddress := strings.Contains(line, "://")

	for side, text := range strings.Split(line, "=") {
		for i, word := range strings.FieldsFunc(text, isOutsideToken) {
			isPath := strings.HasPrefix(word, "/") && strings.Count(word, "/") > 1
			isAssigned := side > 0 && i == 0
			word = strings.Trim(word, "+/-") // a diff's sign, or a separator of sed's
			if !isPath && (looksRandom(word) || (isAssigned && s.mayBeGenerated(word))) {
				values = append(values, word)
			}

			// A web address, such as a webhook's, has its secret between slashes.
			if hasAddress && strings.Contains(word, "/") {
				values = append(values, slices.DeleteFunc(strings.Split(word, "/"), s.isNotGenerated)...)
			}
		}
	}
	return values
}

// mayBeGenerated is for a whole value, or a whole line. It takes in the long ones that by chance do not look random.
func (s *ruleSet) mayBeGenerated(value string) bool {
	const minLength = 16
	digits := strings.FieldsFunc(value, func(r rune) bool { return r < '0' || r > '9' })
	switch {
	case len(value) < minLength || !hasOnlyLettersAnd(value, "0123456789+/_-"):
		return false
	case !hasOnlyLettersAnd(value, "0123456789"):
		return hasBothCases(value) && len(digits) > 1 && !s.hasCommonWord(value)
	}
	return len(digits) > 1 || (entropy(value) > 3 && !s.hasCommonWord(value))
}

func (s *ruleSet) isNotGenerated(word string) bool {
	return !looksRandom(word) && !s.mayBeGenerated(word)
}

func isOutsideToken(r rune) bool {
	return r > '~' || (classOf(byte(r)) == other && !strings.ContainsRune("+/_-", r))
}

// mayBePassword is for a value that its name or place says is secret. Common words, such as
// "postgres", are not: to remove them everywhere would spoil the transcript, and give them away.
func (s *ruleSet) mayBePassword(value string) bool {
	const maxLength, minWordLength, maxWordLength = 4096, 8, 15
	if len(value) < minValueLength || len(value) > maxLength {
		return false
	}
	if looksRandom(value) && !strings.Contains(value, "://") && !strings.HasPrefix(value, "/") {
		return true
	}

	isNumber := strings.Trim(value, "0123456789") == ""
	isWord := hasOnlyLettersAnd(value, "_") && len(value) <= maxWordLength
	switch {
	case notAValue().MatchString(value):
		return false
	case isNumber:
		return len(value) >= minWordLength && entropy(value) > 2
	case isWord:
		return len(value) >= minWordLength && !s.hasCommonWord(value)
	default:
		return true
	}
}

// MayHoldValue reports whether a short text has a word that [Redactor.Learn] could take for a secret.
func (r *Redactor) MayHoldValue(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		word = strings.Trim(word, ".,:;!?()'\"`…")
		return r.rules.mayBePassword(word) || looksRandom(word) || strings.ContainsAny(word, "=@")
	})
}

package redact

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/parse/shell"
)

// This file picks, out of withheld text, the values that are then removed wherever else they stand.

// setting is a name and its value, as most formats write them: in double quotes, in single quotes or in none.
var setting = lazy.Regexp(`([A-Za-z_][\w.-]*)["']?[ \t]*(?:=>|[:=])[ \t]*` +
	`(?:"((?:\\.|[^"\\])*)"|'([^']*)'|([^\s"'{\[]+))`)

// placedPassword is one that is known by its place.
var placedPassword = lazy.Regexp(`://[^\s:/@]*:([^\s/]+)@` + // in a URL
	`|\bpassword[ \t>]+([^\s=:<]+)` + // in .netrc or XML
	`|^[^\s:]+:(?:\d+|\*):[^\s:]+:[^\s:]+:(\S+)`) // in .pgpass

// notAValue finds what stands where a password would, and is none.
var notAValue = lazy.Regexp(`^[<%]|^\$[{(]|^\$[A-Z_]+$` + // a placeholder or a variable
	`|(?i:^your|change.?(?:me|this)|example|placeholder|xxxx|\*\*\*|REDACTED)` + // a manual's value
	`|^[~.]*/[\w./-]*$|^\w+://` + // a path or a web address
	`|^\d+[a-z]{1,7}$` + // a duration or a size
	`|^[A-Za-z_][A-Za-z_.]*[(\[]|^[A-Za-z_]+(?:\.[A-Za-z_]+)+$|^[A-Z]+(?:_[A-Z]+)+$`) // a call, a field or a constant

var commitHash = lazy.Regexp(`^(?:[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{64})$`)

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

	values = append(values, s.decodedPasswords(values)...)
	if mayShowCommits {
		values = slices.DeleteFunc(values, commitHash().MatchString)
	}
	return values
}

// decodedPasswords returns what values hold in base64, as Kubernetes shows its secrets.
func (s *ruleSet) decodedPasswords(values []string) []string {
	var passwords []string
	for _, value := range values {
		decoded, err := base64.StdEncoding.DecodeString(value)
		if err != nil {
			continue
		}

		if plain := strings.TrimSpace(string(decoded)); isPrintable(plain) && s.mayBePassword(plain) {
			passwords = append(passwords, plain)
		}
	}
	return passwords
}

// settingsOfList splits a line that has several, as a connection string does. It returns nil for any other.
func settingsOfList(line string) []string {
	if strings.Count(line, "=") < 2 || !strings.ContainsAny(line, ";,&") {
		return nil
	}
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(";,&", r) })
}

func (s *ruleSet) secretLikeInLine(line string) []string {
	values := placedPasswords(line)
	if alone := strings.TrimSpace(line); s.mayBeGenerated(alone) {
		values = append(values, alone)
	}

	named, rest := s.secretSettings(line)
	values = append(values, named...)
	values = slices.DeleteFunc(values, func(value string) bool { return !s.mayBePassword(value) })

	return append(values, s.generatedWords(rest)...)
}

func placedPasswords(line string) []string {
	const pgpassColons = 4
	mayHaveOne := strings.Contains(line, "password") || strings.Contains(line, "@") ||
		strings.Count(line, ":") >= pgpassColons
	if !mayHaveOne {
		return nil
	}

	var passwords []string
	for _, match := range placedPassword().FindAllStringSubmatch(line, -1) {
		passwords = append(passwords, strings.Join(match[1:], "")) // only one group has matched
	}
	return passwords
}

// secretSettings returns the values of a line's settings that may be secret, and the line without
// the settings whose names say that they are not.
func (s *ruleSet) secretSettings(line string) (values []string, rest string) {
	if !strings.ContainsAny(line, "=:") {
		return nil, line
	}

	rest = setting().ReplaceAllStringFunc(line, func(pair string) string {
		match := setting().FindStringSubmatch(pair)
		name := match[1]
		value := shell.Unescape(match[2]) + match[3] + strings.TrimRight(match[4], ",;") // only one has matched

		if isOrdinaryName(name) {
			return " "
		}
		if isSecretName(name) || strings.EqualFold(name, "value") || s.mayBeGenerated(value) {
			values = append(values, value)
		}
		return pair
	})
	return values, rest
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

			isGenerated := looksRandom(word) || (isAssigned && s.mayBeGenerated(word))
			if isGenerated && !isPath {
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
	const minLength, minEntropy = 16, 3
	if len(value) < minLength || !hasOnlyLettersAnd(value, digits+"+/_-") {
		return false
	}

	numbers := strings.FieldsFunc(value, func(r rune) bool { return r < '0' || r > '9' })
	hasScatteredDigits := len(numbers) > 1

	// With separators, it could also be a name or a path.
	if hasSeparators := !hasOnlyLettersAnd(value, digits); hasSeparators {
		return hasScatteredDigits && hasBothCases(value) && !s.hasCommonWord(value)
	}
	return hasScatteredDigits || (entropy(value) > minEntropy && !s.hasCommonWord(value))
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

	isLocation := strings.Contains(value, "://") || strings.HasPrefix(value, "/")
	if !isLocation && looksRandom(value) {
		return true
	}

	isNumber := strings.Trim(value, digits) == ""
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

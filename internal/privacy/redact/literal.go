package redact

import (
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
)

// This file reads a value out of text in any language, and says how much it looks like a secret.

// literal is a word, or what stands between quotes.
type literal struct {
	span
	text     string
	isQuoted bool
	// next is where the text goes on, after any closing quote.
	next int
}

const maxLiteral = 512

var quotePairs = [][2]string{
	{`"`, `"`}, {`'`, `'`}, {"`", "`"}, {`\"`, `\"`}, {`\'`, `\'`}, {"**", "**"}, {"“", "”"}, {"‘", "’"}, {"«", "»"},
}

// literalAt reads the value that starts at a place. Its text is empty if none does.
func literalAt(text string, at int) literal {
	rest := text[at:min(at+maxLiteral, len(text))]

	for i := 0; rest != "" && classOf(rest[0]) == other && i < len(quotePairs); i++ {
		pair := quotePairs[i]
		inner, isOpened := strings.CutPrefix(rest, pair[0])
		if !isOpened {
			continue
		}
		inner, _, _ = strings.Cut(inner, "\n")
		start := at + len(pair[0])
		if quoted, _, isClosed := strings.Cut(inner, pair[1]); isClosed {
			return literal{span{start, start + len(quoted)}, quoted, true, start + len(quoted) + len(pair[1])}
		}
		return literal{span: span{start, start}, next: start}
	}

	end := 0
	for end < len(rest) && (classOf(rest[end]) != other || !endsWord(rest[end:])) {
		end++
	}
	word := strings.TrimRight(rest[:end], ".:)]}*?")
	return literal{span{at, at + len(word)}, word, false, at + end}
}

// endsWord reports whether a value without quotes ends where rest starts.
func endsWord(rest string) bool {
	switch {
	case rest[0] <= ' ' || rest[0] > '~' || isOneOf(rest[0], "\"'`<>\\|"):
		return true
	case isOneOf(rest[0], ",;&"):
		// A password may have one of these, but not before the next setting of a list.
		after := strings.TrimLeftFunc(rest[1:], isNameRune)
		return len(after) == len(rest)-1 || startsWithOneOf(after, "=:") || (rest[0] == ';' && startsWithOneOf(after, " "))
	default:
		return false
	}
}

func isNameRune(r rune) bool { return r <= '~' && (classOf(byte(r)) != other || r == '_') }

// likeness says how much a value looks like a secret. The less its place says, the more is needed.
type likeness int

const (
	unlike    likeness = iota // a variable, a placeholder, a path or a term of programming
	plain                     // words, or a number
	mixed                     // letters with a digit or a sign, as in hunter2; or an id, or a hash
	elaborate                 // what a site asks of a password, as in Summer2024!
	generated
)

// These patterns are asked about every word near a keyword. One that may match anywhere is slow, so those stand
// apart from the ones that match at the start, and are first tested for the words that they need.

// isReference knows what stands where a value would, and is none.
func isReference(text string) bool {
	return referenceStart().MatchString(text) || strings.Contains(text, "…") ||
		(referencePart().mayMatch(strings.ToLower(text)) && referencePart().MatchString(text))
}

var (
	referenceStart = lazy.Regexp(`^(?:[<{\[(%*#@&:=?/~.-]+(?:[A-Za-z_ ./-]*|\d*)[>}\])%]*$` + // a placeholder or an option
		`|\$[A-Za-z_]+\d?$|\$\d$|\$env:|%\w+%$|(?i:your)` + // a variable, or a manual's value
		`|[~.]*/[\w.@-]+/|\.+/|\w+://|[A-Za-z]:[\\/]|[\w./@-]+\.[a-z]{1,5}(?::\d+)*$` + // a path or an address
		`|[\d.,]+(?:-?[a-zA-Z]{1,7}|%)$|[v^~]?\d+(?:[.:/-]\d+)+|0x[0-9a-fA-F]{1,8}$` + // a size, a version or a date
		`|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$)`) // a constant
	referencePart = compileLazily(`\$[{(]|\{\{|\{\w*\}|<\w[^>]*>|%[sdvq]\b` + // a variable or a template
		`|\.\.\.|\*\*\*|REDACTED|(?i:change.?(?:me|this|it)|example|placeholder|xxxx)`) // a manual's value
)

// isExpression knows code. Between quotes it may be a password all the same.
func isExpression(text string) bool {
	hasSign := !hasOnlyLettersAnd(text, digits+"_-")
	return hasSign && expression().MatchString(text)
}

var expression = lazy.Regexp(`^[!&*(\[]*[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_]\w*|::\w+|->\w+)*[(\[{]` +
	`|^[!&*(\[]*[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_]\w*|::\w+|->\w+)+[!?]?$|^[!&*(\[]+[A-Za-z_]+$|^[A-Za-z_]+[!?]$` +
	`|^[\w.-]+=[^=]|\w\[\w+\]|%20`)

// withoutTerms drops the names of algorithms, types and services, whose digits make no password of them.
func withoutTerms(text string) string {
	if !strings.ContainsAny(text, digits) || !term().mayMatch(strings.ToLower(text)) {
		return text
	}
	return term().ReplaceAllString(text, "")
}

var term = compileLazily(`(?i)sha-?\d+|base\d\d|oauth\d|auth0|utf-?\d+|u?int\d+|float\d+|x\.?509|\w?25519|argon2|pbkdf2|md5` +
	`|aes-?\d+|rsa-?\d+|[hre]s(?:256|384|512)|pkcs.?\d+|(?:rfc|iso)-?\d+` +
	`|k8s|e2e|i18n|ec2|ipv\d|[am][rm][md]64|\b2fa|v\d\b|1password`)

// fillerWords make up the values of tests and manuals, and the labels of forms.
const fillerWords = " password passwords passwd pass passphrase secret secrets token tokens key keys api auth access" +
	" refresh bearer credential credentials test testing fake dummy mock sample demo invalid valid wrong bad good new" +
	" old my some any the a an is be to of not no must enter here foo bar baz abc xyz value string str text none null nil" +
	" true false undefined required optional hidden empty include omit same origin user id name "

func isFiller(word string) bool { return words.Has(fillerWords, word) }

var identifier = lazy.Regexp(`^(?:[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}` +
	`|[0-7][0-9A-HJKMNP-TV-Z]{25}|(?:toolu|call|msg|req|ses|resp)_\w+|(?:h1|sha\d+)[:-].*|Test[A-Z_].*)$`)

func (s *ruleSet) likenessOf(value literal) likeness {
	// The same few words stand beside "key" and "token" again and again, and judging one takes several patterns.
	const mostRemembered, longestRemembered = 1 << 16, 200

	key := literal{text: value.text, isQuoted: value.isQuoted}
	if known, isKnown := s.likenesses.Load(key); isKnown {
		return known.(likeness)
	}

	like := s.judgeLikeness(value)
	if len(key.text) <= longestRemembered && s.remembered.Add(1) <= mostRemembered {
		key.text = strings.Clone(key.text)
		s.likenesses.Store(key, like)
	}
	return like
}

func (s *ruleSet) judgeLikeness(value literal) likeness {
	const shortest, shortestMixed, shortestElaborate = 4, 6, 8

	text := value.text
	isPhrase := strings.Contains(text, " ")
	switch {
	case len(text) < shortest || isReference(text) || (!value.isQuoted && isExpression(text)):
		return unlike
	case identifier().MatchString(text):
		return mixed
	case !isPhrase && s.isGenerated(text):
		return generated
	}

	words := wordsOf(text)
	bare := withoutTerms(text)
	hasDigit := strings.ContainsAny(bare, digits)
	hasSign := strings.ContainsAny(strings.TrimRight(bare, "*?"), "!@#$%^&*+?~")

	switch {
	case isPhrase && (slices.ContainsFunc(words, isFiller) || !hasOnlyLettersAnd(text, digits+" -!")):
		return unlike
	case isPhrase || len(words) == 0:
		return plain
	case !hasDigit && !hasSign && (bare != text || slices.ContainsFunc(words, isFiller)):
		return unlike
	case (!hasDigit && !hasSign) || len(text) < shortestMixed:
		return plain
	}

	endsInNumber := len(strings.TrimRight(bare, digits)) < len(bare)-1
	hasSyntax := strings.ContainsAny(text, "/=:()[]{}") || (!hasSign && strings.ContainsAny(text, "._"))
	isOfTest := !slices.ContainsFunc(words, func(word string) bool { return !isFiller(word) })
	isVaried := (hasSign && (hasDigit || hasBothCases(text))) || (endsInNumber && hasBothCases(text))
	if isVaried && len(text) >= shortestElaborate && !hasSyntax && !isOfTest {
		return elaborate
	}
	return mixed
}

// isGenerated is stricter than [ruleSet.mayBeGenerated], since it is asked of names in code too.
func (s *ruleSet) isGenerated(text string) bool {
	if strings.ContainsAny(text, `"' `) || strings.Count(text, "/") > 1+len(text)/20 {
		return false
	}
	return (looksRandom(text) || s.mayBeGenerated(strings.TrimRight(text, "="))) && !ofWords().MatchString(text)
}

// ofWords finds a name such as rootNavigatorKey or parseHTTPHeaderV2, and one such as lint-cache-linux-1f3a.
var ofWords = lazy.Regexp(`^(?:[A-Za-z][a-z]+\d{0,3})` +
	`(?:_?(?:[A-Z]{1,4}[a-z]{3,}|[A-Z][a-z]?[aeiouy][a-z]?|In|Of|Is|Url)\d{0,3})+(?:V\d|[A-Z]{2,4})?$` +
	`|^[a-z]{3,}(?:[.-][A-Za-z]\w{1,8}){2,}-`)

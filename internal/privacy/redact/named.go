package redact

import (
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
)

// This file finds a value by a word beside it that says what it is, in prose, code or configuration.

// label is what a name says of its value.
type label int

const (
	unlabelled    label = iota
	keyLabelled         // it may as well be a map's
	loginLabelled       // a secret may be among the values that follow
	tokenLabelled
	passwordLabelled
)

// nameKeywords are parts of every name that has a label.
var nameKeywords = slices.Concat(passwordPhrases, loginPhrases, []string{
	"pass", "pw", "psk", "secret", "token", "key", "cred", "auth", "bearer", "salt", "pepper", "sig=", "signature",
	"_pat", " pat ", " pat:", "pin=", "pin:", "pin ", "login", "connect", "hmac", "crypt", "jwt",
})

var (
	// passwordPhrases and loginPhrases are not one English word, so no name is looked for around them.
	passwordPhrases = []string{
		"identified by", "_password by", "securestring",
		"kennwort", "mot de passe", "contraseña", "senha", "wachtwoord",
		"пароль", "Пароль", "密码", "パスワード", "비밀번호",
	}
	loginPhrases = []string{
		"log in", "logs in", "logged in", "sign in", "new pdo",
		"net user", "net use ", "acl setuser", "alias set", "create_superuser", "create_user",
		"server community", "recovery code", "access code", "fernet(",
	}
)

func labelOf(name string) label {
	parts := wordsOf(name)
	if len(parts) == 0 || name == "PWD" || name == "PASS" || name == "OLDPWD" {
		return unlabelled
	}

	// In SECRET_KEY_BASE and PASSWORD_PROD the telling word is not the last.
	last := len(parts) - 1
	if last > 0 && words.Has("base value prod production staging dev live plain hex b confirm confirmation", parts[last]) {
		last--
	}
	word, before := parts[last], ""
	if last > 0 {
		before = parts[last-1]
	}

	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	}
	switch {
	case words.Has(publicWords+"page next continuation max ", before) && endsIn("key", "token"):
		return unlabelled
	case endsIn("password", "passwd", "passphrase", "passwort", "passcode", "pwd", "storepass", "keypass"),
		words.Has("pass pw psk pin requirepass masterauth rootpw bindpw dbpass sshpass", word):
		return passwordLabelled
	case endsIn("secret", "token", "apikey", "secretkey", "accesskey", "authkey"),
		words.Has("pat bearer credential credentials creds passwords sig", word),
		word == "key" && words.Has(secretKeys, before):
		return tokenLabelled
	case words.Has("auth login authenticate connect connection hmac bcrypt jwt", word), words.Has("jwt bcrypt", before):
		return loginLabelled
	case words.Has("key signature salt pepper authorization", word):
		return keyLabelled
	default:
		return unlabelled
	}
}

const secretKeys = " api secret access private signing encryption master license licence auth app account client" +
	" subscription admin service session shared "

// These join a name to its value. In their patterns \x60 is a backquote.
var (
	// assigns is as in `"password": `, `password: str = ` and `${PASSWORD:-`.
	assigns = lazy.Regexp(`^(?:\\?["'\x60]\]?|\*\*)?[ \t]*(?::? ?&?(?:str|[sS]tring)\??[ \t]*=|:-|:=|\?=|=>|[:=]|：)` +
		`(?:\*\* )?[ \t]*(?:\[\]byte\(|[bru@]["'])?`)
	// introduces is as in `password is `, `PASSWORD '`, `setPassword(`, `'DB_PASS', ` and `"password" value=`.
	introduces = lazy.Regexp(`^(?:\\?["'\x60]|\*\*|</key>)?(?:` +
		`[\s,{+-]*(?:type += string\s+)?["<]?(?:[vV]alue|default|string)(?:"? *[:=]|>)` +
		`|[)\]]*[ \t]*(?:[,(|│>]|\|\||\?\?|[=!]==?)` +
		`|[ \t]+(?:(?:is|was|to|ist|est|es)(?: now| still)?:?[ \t])?|是|は)[ \t]*`)
	// follows is as in `use VALUE as the admin `.
	follows = lazy.Regexp(`(\S+) (?:(?:is|as|for) (?:the|my|our|your|an?|its) (?:\w+ ){0,2}|to )$`)
)

// findNamed returns the values that the name around a keyword says are secret.
func (s *ruleSet) findNamed(text string, keyword span, lower string) []span {
	name, says := nameAround(text, keyword, lower)
	if says == unlabelled {
		return nil
	}

	if value, found := s.valueOf(text, name, says); found {
		return []span{value.span}
	}
	if says == keyLabelled {
		return s.nearbyIfProse(text, name)
	}
	if cells := s.columnUnder(text, name, says); len(cells) > 0 {
		return cells
	}
	return append(s.valuesAfter(text, name.end, says), s.valueBefore(text, name, says)...)
}

func nameAround(text string, keyword span, lower string) (span, label) {
	const longest = 60
	switch word := lower[keyword.start:keyword.end]; {
	case slices.Contains(passwordPhrases, word):
		return keyword, passwordLabelled
	case slices.Contains(loginPhrases, word):
		return keyword, loginLabelled
	}

	isPart := func(i int) bool { return classOf(text[i]) != other || isOneOf(text[i], "_-") }
	name := span{keyword.start + 1, keyword.start + 1} // a keyword may start with a space
	for name.start > 0 && keyword.start-name.start < longest && isPart(name.start-1) {
		name.start--
	}
	for name.end < len(text) && name.end-keyword.start < longest && isPart(name.end) {
		name.end++
	}

	// Prose writes "API key" with a space.
	words := text[name.start:name.end]
	if strings.EqualFold(words, "key") && strings.HasSuffix(text[:name.start], " ") {
		words = text[max(name.start-len("subscription "), 0):name.end]
	}
	return name, labelOf(words)
}

// valueOf returns the value that stands right after a name, if it is like enough to a secret.
func (s *ruleSet) valueOf(text string, name span, says label) (value literal, isSecret bool) {
	const longestJoint = 80
	rest := text[name.end:min(name.end+longestJoint, len(text))]
	if rest == "" || isOneOf(rest[0], "./") {
		return literal{}, false
	}

	joint := assigns().FindString(rest)
	isAssigned := joint != "" && !strings.HasPrefix(rest[len(joint):], "=")
	if !isAssigned {
		joint = introduces().FindString(rest)
	}
	if joint == "" {
		return literal{}, false
	}
	if isAssigned {
		joint = strings.TrimRight(joint, `"'`) // that of b"..."
	}

	value = literalAt(text, name.end+len(joint)+gapToValueBelow(text, name, joint))
	like := s.likenessOf(value)
	word := text[name.start:name.end]
	isOption := strings.HasPrefix(word, "-")

	// These are ordinary words too, as in "pass base2 to it".
	if words.Has("pass pin pw pwd pat", strings.ToLower(word)) && !isAssigned {
		return value, like >= elaborate || (like == plain && word == "PIN" && strings.Trim(value.text, digits) == "")
	}

	switch {
	case like >= elaborate:
		return value, like == generated || says > keyLabelled || strings.Contains(joint, " is")
	case like == mixed && says == passwordLabelled:
		return value, value.isQuoted || !strings.ContainsAny(joint, ",(")
	case like == mixed && says == tokenLabelled:
		isStated := isAssigned || isOption || value.isQuoted || strings.Contains(joint, " is")
		return value, isStated && s.mayBeToken(value)
	case like == plain && says == passwordLabelled:
		isStated := isOption || (isAssigned && endsLine(text, value.next))
		isQuotedValue := value.isQuoted && !strings.ContainsAny(joint, ",(") && !isOneOf(text[value.start-1], "`*")
		isPhrase := isPassphrase(value.text) && (isAssigned || isOption || strings.Contains(joint, " is"))
		isRareWord := !hasBothCases(value.text) && !strings.Contains(value.text, "_") && s.mayBePassword(value.text)
		return value, isPhrase || (isQuotedValue && !isTitle(value.text)) || (isStated && isRareWord)
	case like == plain && says == tokenLabelled:
		return value, isAssigned && isPassphrase(value.text) && strings.Contains(strings.ToLower(word), "secret")
	default:
		return value, false
	}
}

var indentedValue = lazy.Regexp(`^((?:[|>][-+]?)?[ \t]*\r?\n[ \t]+)\S*[^\s:][ \t\r]*(?:\n|$)`)

// gapToValueBelow returns how far it is from a YAML key's colon to a value that has the next line to itself, or 0.
func gapToValueBelow(text string, name span, joint string) int {
	at := name.end + len(joint)
	if !strings.Contains(joint, ":") || !startsWithOneOf(text[at:], "|>\r\n") {
		return 0
	}

	// In "if password:" the next line is code.
	before := text[max(name.start-maxHeading, 0):name.start]
	isKey := strings.Trim(withoutGutter(before[strings.LastIndexByte(before, '\n')+1:]), " \t+-\"'") == ""
	if match := indentedValue().FindStringSubmatch(text[at:min(at+maxLiteral, len(text))]); isKey && match != nil {
		return len(match[1])
	}
	return 0
}

// mayBeToken tells a token that a person made up from a variable, and from a test's "token-123".
func (s *ruleSet) mayBeToken(value literal) bool {
	const shortest = 8
	isVariable := !value.isQuoted && hasOnlyLettersAnd(strings.TrimRight(value.text, digits), "_") &&
		s.hasCommonWord(value.text)
	return len(value.text) >= shortest && !isVariable && !slices.ContainsFunc(wordsOf(value.text), isFiller)
}

// isPassphrase knows three or more words in small letters.
func isPassphrase(text string) bool {
	return strings.Count(text, "-")+strings.Count(text, " ") >= 2 && text == strings.ToLower(text) &&
		hasOnlyLettersAnd(text, "- ")
}

// isTitle knows the label of a form's field, in any language.
func isTitle(text string) bool {
	return !isPrintable(text) || (strings.Contains(text, " ") && classOf(text[0]) == upper)
}

func endsLine(text string, at int) bool {
	return at == len(text) || isOneOf(text[at], "\r\n;&") || strings.HasPrefix(text[at:], " #")
}

// nearbyIfProse is for "the key for staging is VALUE", where code's "key" says too little.
func (s *ruleSet) nearbyIfProse(text string, name span) []span {
	if text[name.start:name.end] != "key" || !strings.HasPrefix(text[name.end:], " ") {
		return nil
	}
	return s.valuesAfter(text, name.end, keyLabelled)
}

// valuesAfter looks through the rest of a sentence or a call, as in `creds: admin / VALUE` and `login("me", "VALUE")`.
func (s *ruleSet) valuesAfter(text string, at int, says label) []span {
	const maxWords, shortest = 12, 8
	if startsWithOneOf(text[at:], "/") {
		return nil // the name is a directory's
	}

	var previous literal
	for range maxWords {
		word, found := nextWord(text, at)
		if !found {
			break
		}
		at = word.next

		isCandidate := len(word.text) >= shortest && (!hasOnlyLettersAnd(word.text, "_-") || looksRandom(word.text))
		if isCandidate && !explains(previous, text[previous.end:word.start]) {
			if like := s.likenessOf(word); like == generated || (like == elaborate && says > keyLabelled) {
				return []span{word.span}
			}
		}

		after := text[word.end:]
		startsOtherSetting := strings.HasPrefix(after, "=") || strings.HasPrefix(after, `":`) || strings.HasPrefix(after, `\":`)
		if strings.HasPrefix(after, ". ") || (startsOtherSetting && !words.Has("default value user username", word.text)) {
			break
		}
		previous = word
	}
	return nil
}

// explains reports whether a word says that the one after a gap is no secret, as "host" does.
func explains(word literal, gap string) bool {
	return isOrdinaryName(word.text) && !words.Has("user username root", word.text) && !strings.Contains(gap, ",")
}

// nextWord returns the next word of a line, whatever quotes and brackets stand around it. At the
// end of a line that announces a value, it goes on to a word that stands alone below.
func nextWord(text string, at int) (word literal, found bool) {
	const longestGap = 40

	start := at
	for ; start < len(text) && start-at < longestGap; start++ {
		if text[start] == '\n' {
			return wordBelow(text, start)
		}
		if classOf(text[start]) != other || isOneOf(text[start], "$!#@%") {
			break
		}
		if strings.HasPrefix(text[start:], `\n`) {
			return literal{}, false
		}
	}
	if start == len(text) || start-at == longestGap {
		return literal{}, false
	}

	if isOneOf(text[start-1], "\"'`") {
		if word = literalAt(text, start-1); word.isQuoted && !strings.ContainsAny(word.text, " :,") {
			return word, true
		}
	}
	word = literalAt(text, start)

	// A name is followed by its value, a call by its arguments, and a user by the password.
	cut := strings.IndexAny(strings.TrimRight(word.text, "="), "=(:")
	if user, _, hasSlash := strings.Cut(word.text, "/"); hasSlash && words.Has("admin root user", user) {
		cut = len(user)
	}
	if cut > 0 {
		word = literal{span: span{start, start + cut}, text: word.text[:cut], next: start + cut}
	}
	return word, word.next > at
}

var loneWord = lazy.Regexp(`^\s*(?:\x60{3}\w*\s+|[|>]-?\s+)?\x60?([^\s\x60]+)\x60?[ \t\r]*(?:\n|$)`)

func wordBelow(text string, lineEnd int) (word literal, found bool) {
	line := strings.TrimRight(text[max(lineEnd-8, 0):lineEnd], " \r*|>-")
	if !strings.HasSuffix(line, ":") && !strings.HasSuffix(line, " is") && !strings.HasSuffix(line, "=") {
		return literal{}, false
	}

	match := loneWord().FindStringSubmatchIndex(text[lineEnd:min(lineEnd+maxLiteral, len(text))])
	if match == nil {
		return literal{}, false
	}
	return literalAt(text, lineEnd+match[2]), true
}

// valueBefore is for "VALUE is the password" and "use VALUE to log in".
func (s *ruleSet) valueBefore(text string, name span, says label) []span {
	const reach = 120
	from := max(name.start-reach, 0)
	before := text[from:name.start]
	if !strings.HasSuffix(before, " ") || (says == loginLabelled) != strings.HasSuffix(before, " to ") {
		return nil
	}

	// The pattern is slow, and spans five words at most.
	start := len(before) - 1
	for range 5 {
		start = max(strings.LastIndexByte(before[:start], ' '), 0)
	}
	from, before = from+start, before[start:]
	hasLink := strings.Contains(before, " is ") || strings.Contains(before, " as ") || strings.Contains(before, " for ")
	if !hasLink && !strings.HasSuffix(before, " to ") {
		return nil
	}

	if match := follows().FindStringSubmatchIndex(before); match != nil {
		if value := literalAt(text, from+match[2]); s.likenessOf(value) >= elaborate {
			return []span{value.span}
		}
	}
	return nil
}

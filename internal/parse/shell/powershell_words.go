package shell

import (
	"regexp"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

// value is what a word or a pipeline of PowerShell comes to.
type value struct {
	// text has a variable that is not set as "$NAME", as in [Command.Args]. isKnown is then false.
	text    string
	isKnown bool
	// head is the plain text that a word starts with, such as a keyword or the name of a parameter.
	head string
	// isListed is true of a word that follows a comma.
	isListed bool

	// file is set if the value is a file's contents, after some replacements.
	file         string
	replacements []replacement
}

// replacement has a regular expression, and what takes the place of each match.
type replacement struct{ pattern, with string }

func knownValue(text string) value { return value{text: text, isKnown: true} }

func unknownValue() value { return value{text: unknownOutput} }

func (v value) withNewline() value {
	v.text += "\n"
	return v
}

func (v value) replaced(pattern, with value) value {
	if v.file == "" || !pattern.isKnown || !with.isKnown || len(v.replacements) >= maxFields {
		return unknownValue()
	}
	v.replacements = append(slices.Clip(v.replacements), replacement{pattern.text, with.text})
	return v
}

func texts(values []value) []string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = v.text
	}
	return all
}

// joined makes one value of a list, with a line for each member.
func joined(values []value) value {
	if len(values) == 1 {
		return values[0]
	}
	if len(values) == 0 || slices.ContainsFunc(values, func(v value) bool { return !v.isKnown }) {
		return unknownValue()
	}
	return knownValue(strings.Join(texts(values), "\n"))
}

// evaluated returns the members of an expression that is a list. Of the operators, it knows only -replace.
func evaluated(words []value) (members []value) {
	for len(words) > 0 {
		member := words[0]
		for words = words[1:]; len(words) > 0 && !words[0].isListed; {
			isReplace := strings.EqualFold(words[0].head, "-replace") || strings.EqualFold(words[0].head, "-creplace")
			if isReplace && len(words) > 2 && words[2].isListed {
				member = member.replaced(words[1], words[2])
				words = words[3:]
			} else {
				member = unknownValue()
				words = words[1:]
			}
		}
		members = append(members, member)
	}
	return members
}

func (p *powerShell) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *powerShell) next() string {
	char := p.rest[:min(1, len(p.rest))]
	p.rest = p.rest[len(char):]
	return char
}

// skipSpace passes over blanks, comments, continued lines, and the characters of also.
func (p *powerShell) skipSpace(also string) {
	for {
		p.rest = strings.TrimLeft(p.rest, " \t\r"+also)
		switch {
		case p.take("`\n") || p.take("`\r\n"):
		case p.take("<#"):
			_, p.rest, _ = strings.Cut(p.rest, "#>")
		case p.take("#"):
			comment, _, _ := strings.Cut(p.rest, "\n")
			p.rest = p.rest[len(comment):]
		default:
			return
		}
	}
}

var redirection = lazy.Regexp(`^([1-6*]?)(>>?)(&[12])?`)

// words reads to the end of a command. text is the command as it is written, up to its last word.
func (p *powerShell) words() (words []value, text string, redirects []Redirect) {
	whole := p.rest
	isListed := false
	for {
		p.skipSpace("")
		if p.rest == "" || strings.IndexByte("\n;|&)}", p.rest[0]) >= 0 {
			return words, text, redirects
		}

		if p.take(",") {
			isListed = true
			p.skipSpace("\n")
		} else if match := redirection().FindStringSubmatch(p.rest); match != nil {
			redirects = append(redirects, p.redirect(match)...)
		} else {
			word := p.word()
			word.isListed = isListed
			isListed = false
			words = append(words, word)
			text = whole[:len(whole)-len(p.rest)]
		}
	}
}

// redirect reads the file of a redirection, if it has one.
func (p *powerShell) redirect(match []string) []Redirect {
	p.rest = p.rest[len(match[0]):]
	if joinsStreams := match[3] != ""; joinsStreams {
		return nil
	}

	p.skipSpace("")
	redirect := Redirect{Path: p.word().text, Mode: Write}
	if strings.EqualFold(redirect.Path, "$null") {
		redirect.Path = "/dev/null"
	}

	switch {
	case match[1] > "1":
		redirect.Mode = Errors
	case match[2] == ">>":
		redirect.Mode = Append
	}
	return []Redirect{redirect}
}

// word reads parts that stand together, such as $root/src or (Get-Content a).Replace('b', 'c').
func (p *powerShell) word() value {
	word := knownValue("")
	for count := 0; p.rest != "" && strings.IndexByte(" \t\r\n;|&)},", p.rest[0]) < 0; count++ {
		if strings.HasPrefix(p.rest, "`\n") || strings.HasPrefix(p.rest, "`\r\n") {
			break
		}

		if count > 0 && p.take("(") {
			word = p.method(word, p.group())
		} else if part := p.part(); count == 0 {
			word = part
		} else if len(word.text) <= maxVariableBytes {
			word.text += part.text
			word.isKnown = word.isKnown && part.isKnown
		}
	}
	return word
}

var (
	hereStringStart = lazy.Regexp(`^@(['"])[ \t]*\r?\n`)
	variableName    = lazy.Regexp(`^\$(?:\{([^}]*)\}|(\w+(?::\w+)?))`)
)

func (p *powerShell) part() value {
	if match := hereStringStart().FindStringSubmatch(p.rest); match != nil {
		return p.hereString(match[0], match[1])
	}

	switch whole := p.rest; {
	case p.take("'"):
		return p.singleQuoted()
	case p.take(`"`):
		return p.interpolated(true)
	case p.take("(") || p.take("@("):
		return joined(p.group()).asPart()
	case p.take("@{"):
		// The names in a table would be taken for commands.
		start := len(p.commands)
		p.group()
		p.commands = p.commands[:start]
		return value{text: whole[:len(whole)-len(p.rest)]}
	case p.take("{"):
		block := joined(p.group()).asPart()
		block.text, block.isKnown = whole[:len(whole)-len(p.rest)], false
		return block
	case p.rest[0] == '$' || p.rest[0] == '`':
		return p.expansion()
	}

	length := strings.IndexAny(p.rest[1:], " \t\r\n;|&(){},'\"$`") + 1
	if length == 0 {
		length = len(p.rest)
	}
	plain := p.rest[:length]
	p.rest = p.rest[length:]
	return value{text: plain, head: plain, isKnown: plain[0] != '['}
}

// asPart drops what was true of a value only in the place where it was written.
func (v value) asPart() value {
	v.head = ""
	return v
}

// maxDepth bounds the brackets within each other. What lies deeper ends the script.
const maxDepth = 64

// group reads statements and their closing bracket. They may not have run, and their exit codes are lost.
func (p *powerShell) group() []value {
	if p.depth >= maxDepth {
		p.rest = ""
		return nil
	}

	start := len(p.commands)
	p.depth++
	result := p.statements()
	p.depth--
	p.next()
	p.hide(start, len(p.commands))
	return result
}

var fileMethod = lazy.Regexp(`(?i)\bIO\.File\]::(Read|Write|Append)All(?:Text|Lines)$`)

// method follows the call of a method. called is the word up to its name.
func (p *powerShell) method(called value, args []value) value {
	name := strings.ToLower(called.text)
	match := fileMethod().FindStringSubmatch(name)

	switch {
	case match != nil && match[1] == "read" && len(args) > 0:
		return value{text: unknownOutput, file: args[0].text}
	case match != nil && len(args) > 1:
		p.write(args[0].text, args[1], match[1] == "append")
	case strings.HasSuffix(name, ".replace") && len(args) == 2:
		args[0].text = regexp.QuoteMeta(args[0].text)
		args[1].text = strings.ReplaceAll(args[1].text, "$", "$$")
		return called.replaced(args[0], args[1])
	}
	return value{text: unknownOutput, head: called.head}
}

func (p *powerShell) singleQuoted() value {
	var text strings.Builder
	for {
		var part string
		part, p.rest, _ = strings.Cut(p.rest, "'")
		text.WriteString(part)
		if !p.take("'") {
			return knownValue(text.String())
		}
		text.WriteByte('\'')
	}
}

// hereString reads from its opening line to the line that starts with the quote and an @.
func (p *powerShell) hereString(opening, quote string) value {
	body, after, _ := strings.Cut(p.rest[len(opening)-1:], "\n"+quote+"@")
	body = strings.TrimSuffix(strings.TrimPrefix(body, "\n"), "\r")

	text := knownValue(body)
	if quote == `"` {
		p.rest = body
		text = p.interpolated(false)
	}
	p.rest = after
	return text
}

// interpolated reads text in which variables and escapes count, to its end or to a closing quote.
func (p *powerShell) interpolated(endsAtQuote bool) value {
	var text strings.Builder
	isKnown := true
	for p.rest != "" {
		switch {
		case endsAtQuote && p.take(`""`):
			text.WriteByte('"')
		case endsAtQuote && p.take(`"`):
			return value{text: text.String(), isKnown: isKnown}
		case p.rest[0] == '$' || p.rest[0] == '`':
			part := p.expansion()
			if len(part.text) > 1 && text.Len() > maxVariableBytes {
				part = unknownValue()
			}
			text.WriteString(part.text)
			isKnown = isKnown && part.isKnown
		default:
			text.WriteString(p.next())
		}
	}
	return value{text: text.String(), isKnown: isKnown}
}

// expansion reads an escape, a variable or a $(...).
func (p *powerShell) expansion() value {
	if p.take("`") {
		char := p.next()
		if at := strings.Index("nrt", char); at >= 0 && char != "" {
			char = "\n\r\t"[at : at+1]
		}
		return knownValue(char)
	}
	if p.take("$(") {
		return joined(p.group()).asPart()
	}

	match := variableName().FindStringSubmatch(p.rest)
	if match == nil {
		return knownValue(p.next())
	}
	p.rest = p.rest[len(match[0]):]

	name := match[1] + match[2]
	if set, isSet := p.values[strings.ToLower(name)]; isSet {
		return set.asPart()
	}
	if strings.EqualFold(name, "PWD") {
		return knownValue(".")
	}
	return value{text: "$" + name}
}

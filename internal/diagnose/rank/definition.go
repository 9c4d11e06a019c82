package rank

import (
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

// A definition is what a line says of the unit that it starts.
type definition struct {
	name string
	// receiver is set for a Go method.
	receiver string
	kind     kind
}

type kind int

const (
	variableKind kind = iota
	functionKind
	typeKind
	titledKind // a test that has a title, and no name
	fileKind
)

const modifiers = `(?:(?:@\w+|export|default|pub(?:\(\w+\))?|async|unsafe|static|public|private|protected|internal|` +
	`final|abstract|override|open|sealed|partial|data|suspend) +)*`

var (
	goMethod     = lazy.Regexp(`^func \((?:\w+ )?\*?(\w+)[^)]*\) +(\w+)`)
	functionLine = lazy.Regexp(`^` + modifiers + `(?:func|defp?|fn|fun|function\*?) +(?:self\.)?(\w+)`)
	typeLine     = lazy.Regexp(`^` + modifiers + `(?:class|type|struct|enum|trait|interface|record|object|extension|` +
		`defmodule|impl(?:<.*?>)?(?: \S+ for)?) +(?:\w+\.)*(\w+)`)
	variableLine = lazy.Regexp(`^(?:(?:export |pub )?(?:const|let|var|static) +(\w+)|(?:\w+\.)*(\w+) *(?::[^=]+)?= )`)
	titledLine   = lazy.Regexp("^(?:test|it)(?:\\.\\w+)?[( ] *[\"'`](.+?)[\"'`](?:,| do)")
	// typedLine is a function of C, Java or C#. Its brace, and some of its parameters, may be on later lines.
	typedLine = lazy.Regexp(`^(?:[\w<>\[\],.:*&?@]+ +)+[*&]?(?:\w+::)?(\w+)(?:<[\w, ]+>)? ?\(`)
	// bracedLine is a constructor, or a method of a JavaScript class.
	bracedLine = lazy.Regexp(`^(?:\w+ +)*(\w+)\([^()"'=]*\)[\w\s:<>\[\],|.]*\{$`)

	importLine = lazy.Regexp(`^(?:import\b|package |using [\w.]+;|#include|from \S+ import |use [\w\\:]+.*;|require )`)
	// caseMark is the attribute before a test.
	caseMark = lazy.Regexp(`test\]$|^@(?:Parameterized)?Test\b|^\[(?:Fact|Theory|Test|TestMethod|TestCase)\b`)
	caseName = lazy.Regexp(`^(?:[tT]est|Example|Fuzz)`)
)

// DefinedName returns the function, type or global variable that a line of a file defines, or "".
func DefinedName(file, line string) string {
	text := strings.TrimSpace(line)
	defined, _ := definitionIn(file, text, strings.HasPrefix(line, text))
	return defined.name
}

// definitionIn returns what a trimmed line defines. Only a line at the margin can define a variable.
func definitionIn(file, text string, atMargin bool) (definition, bool) {
	if startsWithKeyword(text) {
		if defined, ok := announcedIn(text); ok {
			return defined, true
		}
	}
	if name := bareFunctionIn(file, text); name != "" {
		return definition{name: name, kind: functionKind}, true
	}

	if atMargin {
		if match := variableLine().FindStringSubmatch(text); match != nil {
			return definition{name: match[1] + match[2], kind: variableKind}, true
		}
	}
	return definition{}, false
}

// startsWithKeyword spares the patterns most lines: one that defines something starts with a word in lower
// case, or an attribute, and that word is not being called or assigned to.
func startsWithKeyword(text string) bool {
	rest := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz")
	switch word := text[:len(text)-len(rest)]; word {
	case "":
		return strings.HasPrefix(text, "@")
	case "test", "it", "pub", "impl", "function":
		return true
	case "if", "for", "return", "else", "case":
		return false
	}
	return strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, " =")
}

// announcedIn returns what a line defines with a keyword.
func announcedIn(text string) (definition, bool) {
	if match := goMethod().FindStringSubmatch(text); match != nil {
		return definition{name: match[2], receiver: match[1], kind: functionKind}, true
	}
	if match := functionLine().FindStringSubmatch(text); match != nil {
		return definition{name: match[1], kind: functionKind}, true
	}
	if match := typeLine().FindStringSubmatch(text); match != nil {
		return definition{name: match[1], kind: typeKind}, true
	}
	if match := titledLine().FindStringSubmatch(text); match != nil {
		return definition{name: match[1], kind: titledKind}, true
	}
	return definition{}, false
}

// bareFunctionIn returns the name of a function that no keyword announces.
func bareFunctionIn(file, text string) string {
	before, _, hasParameters := strings.Cut(text, "(")
	if !hasParameters || slices.ContainsFunc(strings.Fields(before), startsStatement) {
		return ""
	}

	isStatement := strings.HasSuffix(text, ";") && !strings.Contains(text, ") =>")
	isArgument := strings.HasSuffix(before[:max(strings.LastIndex(before, " "), 0)], ",")
	continuesStatement := isArgument || strings.HasPrefix(text, "?") || strings.HasPrefix(text, ":")

	var match []string
	if isTyped(file) && !isStatement && !continuesStatement {
		match = typedLine().FindStringSubmatch(text)
	}
	if match == nil && strings.HasSuffix(text, "{") {
		match = bracedLine().FindStringSubmatch(text)
	}
	if match == nil {
		return ""
	}
	return match[1]
}

func startsStatement(word string) bool {
	switch word {
	case "if", "else", "for", "foreach", "while", "switch", "case", "catch", "try", "do", "return", "new", "throw",
		"await", "yield", "assert", "using", "lock", "class", "record", "struct", "&&", "*", "<", ">":
		return true
	}
	return false
}

func isBranch(text string) bool {
	text = strings.TrimPrefix(text, "} ")
	switch text[:strings.IndexAny(text+" ", " (:")] {
	case "if", "else", "elif", "elsif", "unless", "when", "case", "default", "catch", "except", "rescue":
		return true
	}
	return false
}

func isComment(text string) bool {
	starts := func(start string) bool { return strings.HasPrefix(text, start) }
	return starts("//") || starts("/*") || starts("* ") || starts("*\t") || starts("# ")
}

// hasCode is false of a trimmed line that is a comment or only punctuation.
func hasCode(text string) bool {
	return !isComment(text) && strings.Trim(text, "(){}[],;*/# ") != "" && text != "end"
}

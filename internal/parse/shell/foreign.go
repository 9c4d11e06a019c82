package shell

import (
	"slices"
	"strings"
	"sync"

	"provenance/internal/base/lazy"
)

// Programs in other languages are not parsed. Their string literals are all that is read.

// inlineOptions has, for each interpreter, the options whose value is a program.
var inlineOptions = map[string][]string{
	"python": {"-c", "-uc"},
	"node":   {"-e", "-p", "-pe", "--eval", "--print"},
	"tsx":    {"-e", "--eval"},
	"bun":    {"-e", "--eval"},
	"deno":   {"eval"},
	"ruby":   {"-e"},
	"perl":   {"-e", "-E"},
	"php":    {"-r"},
}

// sourceOf returns the program that a command hands to an interpreter, or "".
func sourceOf(command Command) string {
	options, isInterpreter := inlineOptions[strings.TrimRight(command.Program(), "0123456789.")]
	if !isInterpreter {
		return ""
	}

	for i, arg := range command.Args[:len(command.Args)-1] {
		if slices.Contains(options, arg) {
			return command.Args[i+1]
		}
	}
	return command.Input
}

const literalPattern = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`[^`]*`"

// These are how a program starts another: by a setting, by a call, or by Bun's $`...`.
const (
	startingSetting = `\b(?:cmd|command|chars)["']?\s*[:=]`
	startingCall    = `\b(?:run|call|check_\w+|[pP]open|system|exec\w*|spawn\w*|bash|sh)\s*\(`
	starting        = `(?:` + startingSetting + `|` + startingCall + `|\$)`
)

var (
	literal = lazy.Regexp(literalPattern)
	// started finds the command line, or the list of arguments, with which a program starts another.
	started = lazy.Regexp(starting + `\s*f?((?:[\s\[,]*(?:` + literalPattern + `))+)`)
)

// Literals returns the contents of the quoted strings in a program.
func Literals(source string) []string {
	literals := literal().FindAllString(source, maxFields)
	for i, quoted := range literals {
		literals[i] = Unescape(quoted[1 : len(quoted)-1])
	}
	return literals
}

// Unescape resolves the escapes that most languages share.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return escapes().Replace(text)
}

var escapes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\'`, `'`, `\\`, `\`)
})

// foreign adds a command, and then those that its Source starts. The program may ignore their exit codes.
func (w *walker) foreign(command Command, s scope) {
	w.commands = append(w.commands, command)
	if command.Source == "" || s.nesting >= maxNesting {
		return
	}

	inner := scope{nesting: s.nesting + 1}
	for _, match := range started().FindAllStringSubmatch(command.Source, maxFields) {
		w.subshell(func() {
			if words := Literals(match[1]); len(words) == 1 {
				w.script(words[0], inner)
			} else {
				w.run(words, strings.Join(words, " "), inner)
			}
		})
	}
}

// BareWords returns the words of a program that stand outside its quoted strings.
func BareWords(source string) []string {
	return strings.Fields(literal().ReplaceAllString(source, `""`))
}

package shell

import (
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

// ParsePowerShell is [Parse] for PowerShell. A cmdlet that a POSIX program can stand for comes out as
// that program: Set-Content as tee, and "Select-Object -Last" as tail.
func ParsePowerShell(text string) []Command {
	w := &walker{variables: map[string]string{}}
	w.powerShell(text, scope{decisive: true})
	return w.commands
}

// powerShell reads a script and follows it in one pass. It takes every block once, and accepts any text.
type powerShell struct {
	*walker
	scope scope
	// rest is the part of the script that is still to be read.
	rest string
	// values are the variables, by their names in lower case.
	values map[string]value
	// locations is the stack of Push-Location.
	locations []string
	// depth counts the brackets that are open.
	depth int
}

func (w *walker) powerShell(text string, outer scope) {
	if outer.nesting++; outer.nesting > maxNesting {
		return
	}

	start := len(w.commands)
	p := powerShell{walker: w, scope: outer, rest: text, values: map[string]value{}}
	for p.rest != "" {
		p.statements()
		p.next() // a bracket that closes nothing
	}

	if !outer.decisive {
		w.hide(start, len(w.commands))
	}
}

// hide says of some commands that their exit codes are not the script's.
func (w *walker) hide(from, to int) {
	for i := from; i < to; i++ {
		w.commands[i].Decisive = false
	}
}

// passesFailureOn is a statement that ends the script if the program before it has failed.
var passesFailureOn = lazy.Regexp(
	`(?i)^exit \$LASTEXITCODE`,
	`(?i)^if *\((?:\$LASTEXITCODE(?: -ne 0)?|(?:-not |!)\$\?)\) *\{ *(?:exit [$1-9]|throw)`,
)

// statements reads up to a closing bracket, and returns the words of the last pipeline's result.
func (p *powerShell) statements() (result []value) {
	undecided := len(p.commands)
	for {
		p.skipSpace("\n;")
		if p.rest == "" || p.rest[0] == ')' || p.rest[0] == '}' {
			return result
		}

		start := len(p.commands)
		if !passesFailureOn().MatchString(p.rest) {
			p.hide(undecided, start)
		}
		undecided = start
		result = p.chain()
	}
}

// chain reads pipelines with && or || between them.
func (p *powerShell) chain() []value {
	start := len(p.commands)
	hasAlternative := false
	for {
		result := p.assignment()
		switch {
		case p.take("||"):
			hasAlternative = true
		case !p.take("&&"):
			if p.take("&") || hasAlternative {
				p.hide(start, len(p.commands))
			}
			return result
		}
		p.skipSpace("\n")
	}
}

var assignedName = lazy.Regexp(`^(?:\[[\w.\[\]]+\])?\$([\w:]+)[ \t]*([+-]?)=\s*`)

// assignment reads a pipeline, whose result may go to a variable.
func (p *powerShell) assignment() []value {
	match := assignedName().FindStringSubmatch(p.rest)
	if match == nil {
		return p.pipeline()
	}
	p.rest = p.rest[len(match[0]):]

	name := strings.ToLower(match[1])
	assigned := joined(p.pipeline())
	if match[2] != "" || len(assigned.text) > maxVariableBytes {
		assigned = unknownValue()
	}
	p.values[name] = assigned
	return nil
}

func (p *powerShell) pipeline() []value {
	start := len(p.commands)
	result := p.element(nil)

	for !strings.HasPrefix(p.rest, "||") && p.take("|") {
		p.skipSpace("\n")
		middle := len(p.commands)
		p.hide(start, middle)

		input := joined(result)
		p.values["_"] = input
		result = p.element(&input)

		if last := len(p.commands) - 1; last >= middle {
			for i := start; i < middle && len(p.commands[i].Filters) < maxFilters; i++ {
				p.commands[i].Filters = append(p.commands[i].Filters, p.commands[last].Args)
			}
		}
	}
	return result
}

// maxFilters keeps a very long pipeline from taking quadratic time.
const maxFilters = 32

// keywords start a statement that is no command, though its brackets may hold some.
var keywords = []string{
	"if", "elseif", "else", "foreach", "for", "while", "do", "until", "switch", "try", "catch", "finally",
	"function", "param", "return", "exit", "throw", "break", "continue",
}

// element reads one command or expression of a pipeline. input is nil for the first.
func (p *powerShell) element(input *value) []value {
	p.skipSpace("")
	isCalled := !strings.HasPrefix(p.rest, "&&") && (p.take("&") || p.take(". "))
	p.skipSpace("")
	isExpression := !isCalled && p.rest != "" && strings.IndexByte(`'"$@([{-!0123456789`, p.rest[0]) >= 0

	words, text, redirects := p.words()
	switch {
	case len(words) == 0:
		return nil
	case isExpression:
		result := evaluated(words)
		for _, redirect := range redirects {
			if redirect.Mode != Errors {
				p.write(redirect.Path, joined(result).withNewline(), redirect.Mode == Append)
			}
		}
		return result
	case input == nil && slices.Contains(keywords, strings.ToLower(words[0].head)):
		return []value{unknownValue()}
	default:
		return []value{p.command(words, text, redirects, input)}
	}
}

// command adds a program or a cmdlet, and returns its output.
func (p *powerShell) command(words []value, text string, redirects []Redirect, input *value) value {
	s := scope{decisive: true, redirects: redirects, nesting: p.scope.nesting}
	if input != nil && input.isKnown {
		s.input = input.withNewline().text
	}

	if output, isCmdlet := p.cmdlet(words, text, s, input); isCmdlet {
		return output
	}

	args := texts(words)
	args[0] = strings.ReplaceAll(args[0], `\`, "/")
	p.run(args, text, s)
	return unknownValue()
}

// powerShells are the programs that run PowerShell.
var powerShells = []string{"pwsh", "powershell"}

// nestedPowerShell follows "pwsh -Command SCRIPT", and reads "pwsh -File FILE" as "FILE".
func (w *walker) nestedPowerShell(command Command, s scope) {
	w.commands = append(w.commands, command)
	launcher := len(w.commands) - 1

	for i, arg := range command.Args[:len(command.Args)-1] {
		rest := command.Args[i+1:]
		switch {
		case strings.EqualFold(arg, "-Command") || strings.EqualFold(arg, "-c"):
			w.hide(launcher, launcher+1)
			w.subshell(func() { w.powerShell(strings.Join(rest, " "), s) })
			return
		case strings.HasSuffix(strings.ToLower(rest[0]), ".ps1"):
			w.hide(launcher, launcher+1)
			command.Args = append([]string{strings.ReplaceAll(rest[0], `\`, "/")}, rest[1:]...)
			w.commands = append(w.commands, command)
			return
		}
	}
}

package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
	"provenance/internal/parse/shell"
)

var (
	printers = sync.OnceValue(func() map[string]uses { return byProgram(secretPrinters) })
	storers  = sync.OnceValue(func() map[string]uses { return byProgram(secretStorers) })
)

func byProgram(table []programUses) map[string]uses {
	index := map[string]uses{}
	for _, row := range table {
		for program := range strings.FieldsSeq(row.programs) {
			index[program] = append(index[program], row.uses...)
		}
	}
	return index
}

// argumentsAfter returns what follows the words of the first known use that a command fits.
func argumentsAfter(known map[string]uses, command shell.Command) (rest []string, fits bool) {
	if slices.Contains(command.Args, "--help") {
		return nil, false
	}

	for _, use := range known[strings.ToLower(command.Program())] {
		if rest, fits := cutUse(command.Args[1:], use); fits {
			return rest, true
		}
	}
	return nil, false
}

func cutUse(args []string, use string) (rest []string, fits bool) {
	for word := range strings.FieldsSeq(use) {
		at := slices.IndexFunc(args, func(arg string) bool { return fitsWord(word, arg) })
		if at < 0 {
			return nil, false
		}
		args = args[at+1:]
	}
	return args, true
}

func fitsWord(word, arg string) bool {
	for choice := range strings.SplitSeq(word, "|") {
		start, isOpen := strings.CutSuffix(choice, "*")
		part, isAnywhere := strings.CutPrefix(start, "*")
		switch {
		case arg == choice:
			return true
		case isAnywhere && strings.Contains(strings.ToLower(arg), part):
			return true
		case isOpen && strings.HasPrefix(arg, start):
			return true
		}
	}
	return false
}

// storedSecrets returns the arguments that a command may be handing to a store of secrets.
func storedSecrets(command shell.Command) (values []string, stores bool) {
	const takeSecret = " -b -w --body --value --secret-string --secret -p --patch "
	rest, stores := argumentsAfter(storers(), command)

	previous := ""
	for _, arg := range rest {
		pair, isLiteral := strings.CutPrefix(arg, "--from-literal=")
		_, value, isPair := strings.Cut(pair, "=")
		isOption := strings.HasPrefix(arg, "-") && !isLiteral

		switch {
		case words.Has(takeSecret, previous):
			values = append(values, arg)
		case isOption:
		case isPair:
			values = append(values, value)
		case isSecretName(previous):
			values = append(values, arg)
		}
		previous = arg
	}
	return values, stores
}

// printsSecrets reports whether a command's job is to print a secret, or the environment.
func printsSecrets(command shell.Command) bool {
	_, isListed := argumentsAfter(printers(), command)
	if isListed || asksForSecret(command) || programPrintsSecrets(command.Source) {
		return true
	}

	operands := command.Operands()
	if slices.Contains(operands, "/dev/urandom") && len(command.Filters) > 0 {
		return true // this is how a password is made up
	}

	switch strings.ToLower(command.Program()) {
	case "env":
		return true // with a command to run, it would have been unwrapped
	case "printenv":
		mayBeSecret := func(name string) bool { return !isOrdinaryName(name) }
		return len(operands) == 0 || slices.ContainsFunc(operands, mayBeSecret)
	case "docker", "podman", "nerdctl":
		return slices.Contains(operands, "inspect") && mayShowEnvironment(command.Args)
	case "set":
		return len(command.Args) == 1
	case "export", "declare", "typeset":
		return len(operands) == 0 || slices.Contains(command.Args, "-p")
	case "echo", "printf", "cat", "write-output", "write-host":
		return namesSecretVariable(shellVariable(), strings.Join(operands, " ")+" "+expandedInput(command))
	default:
		return false
	}
}

// asksForSecret is for the programs that are not listed. It reports whether a command's first words
// say that it gets a secret, as "consul kv get db/password" and "make print-token" do.
func asksForSecret(command shell.Command) bool {
	const (
		maxWords = 5
		verbs    = " get show read view reveal print export dump fetch access output create generate auth "
		nouns    = " secret secrets password passwords token credential credentials creds "
		// These take prose, patterns or packages, or list secrets by name alone.
		others = " echo printf grep egrep rg ag sed awk find ls cat mkdir touch rm cp mv git gh glab go cargo pytest" +
			" kubectl oc k "
	)
	// A bare verb is no program, but the rest of a line such as "kubectl get secrets".
	if words.Has(others+verbs, command.Program()) || slices.Contains(command.Args, "--help") {
		return false
	}

	parts := wordsOf(command.Program())
	operands := command.Operands()
	for _, operand := range operands[:min(len(operands), maxWords)] {
		if isFileOrProse := strings.ContainsAny(operand, ". \n"); !isFileOrProse {
			parts = append(parts, wordsOf(operand)...)
		}
	}

	hasOneOf := func(list string) bool {
		return slices.ContainsFunc(parts, func(word string) bool { return words.Has(list, word) })
	}
	asks := hasOneOf(" decrypt ") || (hasOneOf(verbs) && hasOneOf(nouns))
	return asks && !hasOneOf(" test tests ")
}

// mayShowEnvironment is for "docker inspect", which shows it unless a format chooses something else.
func mayShowEnvironment(args []string) bool {
	at := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, "{{") })
	if at < 0 {
		return true
	}

	format := args[at]
	return strings.Contains(format, "Env") || strings.Contains(format, "json") || strings.Contains(format, "Config}")
}

// expandedInput is a command's input, unless that goes to a file, as a script does that is being written.
func expandedInput(command shell.Command) string {
	if len(command.Redirects) > 0 || strings.Count(command.Input, "\n") > 1 {
		return ""
	}
	return command.Input
}

var shellVariable = lazy.Regexp(`\$(?:env:)?(\w+)`)

// These are for Python, JavaScript, Ruby, Perl and PHP.
var (
	variableInProgram = lazy.Regexp(`(?:\benviron|\bgetenv|\bprocess\.env|\bENV)(?:\.get|\.fetch)?[.\[({]["']?(\w+)`)
	printsNewSecret   = lazy.Regexp(`(?:print|log)\((?:secrets\.token_|keyring\.get_|[\w.()'"]*randomBytes\()`)
	wholeEnvironment  = lazy.Regexp(printedEnvironment + `|^` + environment + `$|` + listedEnvironment)
)

const (
	environment        = `(?:os\.environ|process\.env|ENV|%ENV|\$_ENV|getenv\(\))`
	printingCall       = `\b(?:print|pprint|log|dumps|dir|table|stringify|entries|keys|puts|pp?|print_r|var_dump|in)`
	printedEnvironment = printingCall + `[( ]\s*(?:dict\(|sorted\()?` + environment + `\s*(?:[),:;]|$)`
	listedEnvironment  = `environ\.items\(|ENV\.(?:each|to_h)|env\.toObject\(`
)

func programPrintsSecrets(source string) bool {
	if printsNewSecret().MatchString(source) {
		return true
	}
	if !strings.Contains(source, "env") && !strings.Contains(source, "ENV") {
		return false
	}
	return wholeEnvironment().MatchString(source) || namesSecretVariable(variableInProgram(), source)
}

func namesSecretVariable(pattern *regexp.Regexp, text string) bool {
	return slices.ContainsFunc(pattern.FindAllStringSubmatch(text, -1), func(match []string) bool {
		// A name in small letters is a script's own, such as the $key of a loop.
		return match[1] == strings.ToUpper(match[1]) && isSecretName(match[1])
	})
}

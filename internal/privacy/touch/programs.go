package touch

import (
	"path"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
	"provenance/internal/parse/shell"
)

// This file has what particular programs do with their arguments. One that is not known here is
// taken to print every file that it names.

const (
	listers = " ls find fd tree realpath readlink "
	// nameOnly are the other programs that never print what is in a file.
	nameOnly = " echo printf test [ stat file du wc touch rm rmdir mkdir chmod chown chgrp shred unlink trash" +
		" basename dirname which export unset local declare sha1sum sha256sum shasum md5sum md5 ssh-add "
	searchers = " grep egrep fgrep zgrep rg ag ack "
	// filters take a program of their own as the first operand.
	filters      = " sed gsed awk gawk jq yq "
	interpreters = " python node bun deno tsx ts-node ruby perl php go source . "
	// settingWriters put their operands in the file that they name.
	settingWriters = " htpasswd crudini set-content add-content "
	// remotes run a command that stands among their arguments.
	remotes = " ssh su watch script tmux vagrant adb wsl cmd pwsh powershell docker podman docker-compose" +
		" heroku fly flyctl gcloud railway doppler dotenv dotenvx op aws-vault parallel kubectl "
)

// ShowsNoContents reports whether a command only lists, measures or moves the files that it names.
func ShowsNoContents(command shell.Command) bool {
	program := command.Program()
	switch {
	case program == "git":
		subcommand, args, _ := command.Git()
		return !gitShowsContents(subcommand, args)
	case words.Has(listers, program):
		return !hasAny(command.Args, "-exec -execdir -ok -x -X --exec --exec-batch")
	case words.Has(searchers, program):
		return hasShortOption(command.Args, "qlc") ||
			hasAny(command.Args, "--quiet --count --files --files-with-matches")
	default:
		return words.Has(nameOnly, program)
	}
}

func gitShowsContents(subcommand string, args []string) bool {
	asksForPatch := func(arg string) bool {
		return strings.HasPrefix(arg, "-L") || strings.HasPrefix(arg, "-U") || strings.HasPrefix(arg, "--patch")
	}

	switch {
	case hasAny(args, "-p -u -up -pu") || slices.ContainsFunc(args, asksForPatch):
		return true
	case hasAny(args, "--stat --numstat --shortstat --name-only --name-status --quiet"):
		return false
	default:
		return words.Has("diff difftool show blame annotate cat-file grep format-patch archive config", subcommand)
	}
}

func hasAny(args []string, list string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return words.Has(list, arg) })
}

// hasShortOption looks for one of the letters in options such as -rl. It passes over longer
// ones, which may end in a value, as -tcss does.
func hasShortOption(args []string, letters string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		options, isOption := strings.CutPrefix(arg, "-")
		isPlain := strings.Trim(options, letters+"rRinsEFwx") == ""
		return isOption && isPlain && strings.ContainsAny(options, letters)
	})
}

func isCopy(command shell.Command) bool {
	operands := command.Operands()
	if !words.Has("cp mv ln install scp rsync", command.Program()) || len(operands) < 2 {
		return false
	}
	return !slices.ContainsFunc(operands, func(operand string) bool { return strings.HasPrefix(operand, "/dev/") })
}

func writesNamedFiles(command shell.Command) bool {
	program := strings.ToLower(command.Program())
	isInPlace := func(arg string) bool { return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "--in") }

	switch {
	case program == "perl" && command.EditsInPlace():
		return true
	case words.Has(filters, program):
		return slices.ContainsFunc(command.Args, isInPlace) || command.EditsInPlace()
	case program == "dd":
		return slices.ContainsFunc(command.Args, func(arg string) bool { return strings.HasPrefix(arg, "of=") })
	case words.Has("dotenv dotenvx", program):
		return slices.Contains(command.Args, "set")
	default:
		return words.Has(" tee sponge ed ex out-file "+settingWriters, program) || shell.WritesFile(command.Source)
	}
}

// spelledOut returns the text in a command line that the program may pass on to a file.
func spelledOut(command shell.Command) []string {
	texts := []string{command.Input, command.Source}
	program := strings.ToLower(command.Program())
	passesOnAll := words.Has(" echo printf dotenv dotenvx "+settingWriters, program)

	for _, operand := range command.Operands() {
		isProgram := words.Has(filters+"perl ", program) && !plainPath().MatchString(operand)
		isSubstitution := words.Has("sed gsed", program) && strings.HasPrefix(operand, "s/")
		if passesOnAll || isProgram || isSubstitution || strings.Contains(operand, "=") {
			texts = append(texts, operand)
		}
	}

	// jq takes a value as --arg NAME VALUE.
	for i := 2; i < len(command.Args); i++ {
		if words.Has("--arg --argjson", command.Args[i-2]) {
			texts = append(texts, command.Args[i])
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// takesNoFile has the options whose value is prose, a pattern, a number or a file that is used and never shown.
const takesNoFile = " --message --body --title --description --notes --regexp --exclude --exclude-dir --ignore" +
	" --ignore-pattern --grep --cacert --cert --key --kubeconfig --private-key" +
	" --jq --query --format --template --set "

// namedFiles returns every argument, or part of one, that may be a file.
func namedFiles(command shell.Command) []string {
	files := filesInProgram(command)
	program := command.Program()
	args := command.Args
	if subcommand, rest, _ := command.Git(); subcommand != "" {
		program = subcommand
		args = append([]string{"git"}, rest...)
	}

	valued := takesNoFile
	expectsPattern := words.Has(searchers+filters, program) && !slices.ContainsFunc(args, givesPattern)
	if program == "yq" && len(command.Operands()) == 1 {
		expectsPattern = false // its expression is optional
	}
	switch {
	case words.Has(searchers, program):
		valued += "-e -A -B -C -m -t -T "
	case words.Has("ssh scp sftp", program):
		valued += "-i "
	}

	for i, arg := range args {
		option, value, _ := strings.Cut(arg, "=")
		isValue := i > 0 && words.Has("-g --glob --include", args[i-1])
		isSource := command.Source != "" && arg == command.Source
		isBackupEnding := i > 0 && args[i-1] == "-i" && arg == "" // as BSD's sed wants it

		switch {
		case isSource || isBackupEnding || words.Has(valued, option) || (i > 0 && words.Has(valued, args[i-1])):
		case strings.HasPrefix(arg, "-"):
			files = append(files, filesInArgument(value)...)
		case expectsPattern && i > 0 && !isValue:
			expectsPattern = false
			if words.Has("awk gawk", program) && strings.Contains(arg, "getline") {
				files = append(files, quotedFiles(arg)...)
			}
		case words.Has("curl wget", program) && strings.Contains(arg, "://"):
			files = append(files, path.Base(arg))
		case strings.Contains(arg, "("):
			// It may be code, for an interpreter that is not known here.
			files = slices.Concat(files, filesInArgument(arg), quotedFiles(arg))
		case i > 0 || strings.ContainsAny(arg, "./"):
			files = append(files, filesInArgument(arg)...)
		}
	}
	return files
}

// givesPattern reports whether an option of grep's, sed's or jq's takes the place of the first operand.
func givesPattern(arg string) bool {
	option, _, _ := strings.Cut(arg, "=")
	isShort := strings.HasPrefix(arg, "-e") || strings.HasPrefix(arg, "-f")
	return isShort || words.Has("--regexp --expression --file --from-file", option)
}

// quotedFiles returns the strings in a piece of code that may be paths.
func quotedFiles(code string) []string {
	return slices.DeleteFunc(shell.Literals(code), func(word string) bool { return !plainPath().MatchString(word) })
}

// filesInArgument knows such forms as if=FILE, @FILE, HEAD:FILE and FILE:/in/container.
func filesInArgument(arg string) []string {
	isExclusion := strings.HasPrefix(arg, "!") || strings.HasPrefix(arg, ":!") || strings.HasPrefix(arg, ":(exclude")
	isWebAddress := strings.HasPrefix(arg, "http://") || strings.HasPrefix(arg, "https://")
	if arg == "" || isExclusion || isWebAddress || strings.Contains(arg, "\n") {
		return nil
	}

	// A loop's variable holds all its files at once. Prose has few words that look like one.
	if fields := strings.Fields(arg); len(fields) > 1 {
		files := slices.DeleteFunc(slices.Clone(fields), func(word string) bool {
			return !strings.ContainsAny(word, "./")
		})
		if isProse := 3*len(files) < len(fields); isProse {
			return nil
		}
		return append(files, arg)
	}

	if !strings.ContainsAny(arg, "=@:,") {
		return []string{arg}
	}
	return append(strings.FieldsFunc(arg, func(r rune) bool { return strings.ContainsRune("=@:,", r) }), arg)
}

var (
	plainPath = lazy.Regexp(`^[\w@~$.*{}:/\\-]+$`)
	// longString is Python's string of several lines. The quotes inside it are another file's text.
	longString = lazy.Regexp(`(?s)"""(.*?)"""|'''(.*?)'''`)
	// loadsDotenv finds the libraries that read .env without its being named.
	loadsDotenv = lazy.Regexp(`load_dotenv\(|dotenv_values\(|['"]dotenv(?:/config)?['"]`)
)

// filesInProgram returns the files that a program in another language names.
func filesInProgram(command shell.Command) []string {
	if command.Source == "" {
		return nil
	}
	source := longString().ReplaceAllString(command.Source, `""`)
	literals := shell.Literals(source)

	// What is not shell may be another shell's language, which needs no quotes.
	if len(command.Args) == 0 {
		for _, word := range shell.BareWords(source) {
			if word = strings.TrimRight(word, ";)"); strings.HasPrefix(word, ".") || strings.ContainsAny(word, `/\`) {
				literals = append(literals, word)
			}
		}
	}

	files := slices.DeleteFunc(literals, func(word string) bool {
		if strings.HasPrefix(word, "/") {
			word = strings.ReplaceAll(word, " ", "") // a directory's name may have spaces
		}
		return !plainPath().MatchString(word)
	})
	if strings.Contains(source, "dotenv") && loadsDotenv().MatchString(source) && !shell.WritesFile(source) {
		files = append(files, ".env")
	}
	return files
}

// scriptOf returns the file that a command runs, or "".
func scriptOf(command shell.Command) string {
	program := command.Program()
	if program != "." {
		program = strings.TrimRight(program, "0123456789.")
	}

	switch {
	case words.Has(interpreters, program):
		operands := slices.DeleteFunc(command.Operands(), func(operand string) bool { return operand == "run" })
		return append(operands, "")[0]
	case len(command.Args) > 0 && strings.ContainsAny(command.Args[0], "./"):
		return command.Args[0]
	default:
		return ""
	}
}

// remoteLines returns the command lines that a program such as ssh may be running. Where its own
// arguments end is not known, so each of the last few may be the start.
func remoteLines(command shell.Command) []string {
	const maxArgs = 8
	if !words.Has(remotes, command.Program()) {
		return nil
	}

	lines := []string{command.Input}
	for i := max(1, len(command.Args)-maxArgs); i < len(command.Args); i++ {
		arg := command.Args[i]
		if _, value, found := strings.Cut(arg, "="); found && strings.HasPrefix(arg, "--") {
			arg = value
		}

		isValue := words.Has(takesNoFile+"-i ", command.Args[i-1]) && strings.Contains(arg, ".")
		if !strings.HasPrefix(arg, "-") && !isValue {
			lines = append(lines, strings.Join(append([]string{arg}, command.Args[i+1:]...), " "))
		}
	}
	return lines
}

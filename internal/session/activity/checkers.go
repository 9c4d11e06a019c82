package activity

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"provenance/internal/parse/shell"
)

// Rules say which commands are checks. The zero value has the ones that are built in.
type Rules struct {
	// Checks holds further commands, as provenance.check gives them. Each stands for any command
	// that starts with its words.
	Checks []string
}

// The lists of names are strings, which cost nothing at start-up.
const (
	// These check whatever their arguments are.
	testRunners = ` pytest py.test unittest tox nox jest vitest mocha ava gotestsum ginkgo ctest rspec phpunit pest
		prove bats Invoke-Pester `
	compilers = ` tsc tsgo vue-tsc ninja xcodebuild msbuild gcc g++ clang clang++ javac rustc `
	linters   = ` mypy pyright basedpyright flake8 pylint svelte-check eslint oxlint stylelint golangci-lint staticcheck
		shellcheck actionlint rubocop phpstan psalm swiftlint yamllint hadolint tflint ktlint markdownlint
		markdownlint-cli2 govulncheck Invoke-ScriptAnalyzer `
	checkers = testRunners + compilers + linters

	// tools do so when their subcommand is a word of checkWords.
	tools = ` go cargo deno dotnet mix swift bazel bazelisk buck2 zig flutter dart meson stack cabal dune rails composer
		ruff ty biome playwright cypress next vite astro ng nuxt hugo mkdocs terraform helm buf artisan manage.py
		forge wasm-pack `

	// runners do so when they are given a task that is named after one.
	runners = ` make gmake just mise task mage rake npm pnpm yarn bun turbo nx lerna moon rush vp hatch pixi poe invoke
		mvn mvnw gradle gradlew sbt lein `

	// These name a subcommand or a task. vagueWords do not say what is checked.
	testWords  = ` test tests nextest e2e spec `
	buildWords = ` build compile assemble typecheck tsc `
	lintWords  = ` lint vet clippy analyze `
	vagueWords = ` check checks verify validate ci `
	checkWords = testWords + buildWords + lintWords + vagueWords

	// anyToolWords are the subcommands that make a check of a program that is in no list.
	anyToolWords = ` check lint typecheck `

	// notChecks are words in a task's name that take a word of checkWords back, as in clean-test.
	notChecks = ` clean watch dev serve install setup `

	// managing are the subcommands with which a runner runs no task.
	managing = ` install i add remove uninstall update upgrade init create view info why ls list tasks use
		search link help `

	// valuedOptions take a value that may be named like a task.
	valuedOptions = ` -C -f -F -w -p -pl -d -x --filter --workspace --prefix --cwd --dir --directory
		--scope --projects --file `

	// inquiries ask about a tool without running it.
	inquiries = ` --help -h --version version help linters --list --listTests --collect-only --dry-run
		--showConfig --init `
)

// has reports whether a list of names has the name. White space parts the names, and stands at both ends.
func has(list, name string) bool {
	for offset := 0; name != ""; {
		at := strings.Index(list[offset:], name)
		if at < 0 {
			return false
		}

		start := offset + at
		end := start + len(name)
		isWholeName := start > 0 && list[start-1] <= ' ' && end < len(list) && list[end] <= ' '
		if isWholeName {
			return true
		}
		offset = start + 1
	}
	return false
}

// IsCheck reports whether a command line runs tests, a build or a linter.
func (r Rules) IsCheck(commandLine string) bool {
	return slices.ContainsFunc(shell.Parse(commandLine), r.isCheck)
}

func (r Rules) isCheck(command shell.Command) bool {
	if len(command.Args) == 0 {
		return false
	}
	if slices.ContainsFunc(r.Checks, func(added string) bool { return startsAs(command, added) }) {
		return true
	}

	args := withoutInterpreter(command)
	if slices.ContainsFunc(args[1:], func(arg string) bool { return has(inquiries, arg) }) {
		return false
	}

	program := shell.Command{Args: args}.Program()
	words := operandsOf(args)
	switch {
	case has(checkers, program) || isBuiltInRunner(program, args):
		return len(words) == 0 || !has(" cache config ", words[0])
	case has(tools, program):
		return len(words) > 0 && (has(checkWords, words[0]) || strings.HasPrefix(words[0], "test:"))
	case has(runners, program):
		return runsCheckTask(program, args, words)
	default:
		return isCheckScript(args[0]) || (len(words) > 0 && has(anyToolWords, words[0]) && mayCheck(command))
	}
}

// startsAs reports whether a command starts with the words of one that the user added.
func startsAs(command shell.Command, added string) bool {
	return slices.ContainsFunc(shell.Parse(added), func(wanted shell.Command) bool {
		count := len(wanted.Args)
		if count == 0 || count > len(command.Args) {
			return false
		}

		program := "/" + path.Clean(command.Args[0])
		wantedProgram := "/" + strings.TrimPrefix(path.Clean(wanted.Args[0]), "/")
		return strings.HasSuffix(program, wantedProgram) && slices.Equal(command.Args[1:count], wanted.Args[1:])
	})
}

// withoutInterpreter turns "python -m pytest" into "pytest", and "node scripts/test.js" into the script.
func withoutInterpreter(command shell.Command) []string {
	interpreter := strings.TrimRight(command.Program(), "0123456789.")
	operands := command.Operands()
	isInterpreter := has(" python node tsx ruby php perl coverage ", interpreter)
	if !isInterpreter || len(operands) == 0 || command.Source != "" || slices.Contains(command.Args, "--test") {
		return command.Args
	}

	if at := slices.Index(command.Args, "-m"); at > 0 && at+1 < len(command.Args) {
		return command.Args[at+1:]
	}
	return command.Args[slices.Index(command.Args[1:], operands[0])+1:]
}

func isBuiltInRunner(program string, args []string) bool {
	switch program {
	case "node", "tsx":
		return slices.Contains(args, "--test")
	case "cmake":
		return slices.Contains(args, "--build")
	case "pre-commit", "prek", "lefthook":
		return slices.Contains(args, "run")
	case "prettier", "black":
		return slices.Contains(args, "--check")
	case "cargo":
		return slices.Contains(args, "fmt") && slices.Contains(args, "--check")
	default:
		return false
	}
}

// operandsOf returns the words that may be subcommands or tasks. What follows "--" is a task's own.
func operandsOf(args []string) []string {
	var words []string
	for i := 1; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		switch target, isTarget := strings.CutPrefix(arg, "--target="); {
		case isTarget:
			words = append(words, target)
		case has(valuedOptions, arg) || arg == "workspace":
			i++
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") && !strings.Contains(arg, "="):
			words = append(words, arg)
		}
	}
	return words
}

func runsCheckTask(program string, args, words []string) bool {
	switch {
	case program == "make" || program == "gmake":
		buildsAll := len(words) == 0 || slices.Contains(words, "all")
		return !slices.Contains(args, "-n") && (buildsAll || slices.ContainsFunc(words, isCheckTask))
	case program == "mvn" || program == "mvnw":
		runsTests := func(goal string) bool { return has(" package install ", goal) || isCheckTask(goal) }
		return slices.ContainsFunc(words, runsTests)
	case len(words) == 0 || has(managing, words[0]):
		return false
	case has(" npm pnpm yarn bun ", program):
		return runsCheckScript(words)
	default:
		return slices.ContainsFunc(words, isCheckTask)
	}
}

// runsCheckScript is for the npm family, where the words after the script's name are its arguments.
func runsCheckScript(words []string) bool {
	if words[0] == "ci" { // installs
		return false
	}

	for len(words) > 1 && has(" run run-script exec workspaces foreach recursive ", words[0]) {
		words = words[1:]
	}
	if has(runners, words[0]) || has(tools, words[0]) {
		return Rules{}.isCheck(shell.Command{Args: words})
	}

	isFile := has(" .ts .js .mjs .tsx ", path.Ext(words[0]))
	if isFile {
		return isCheckScript(words[0])
	}
	isAnyTool := len(words) > 1 && has(anyToolWords, words[1])
	return words[0] == "t" || has(checkers, words[0]) || isCheckTask(words[0]) || isAnyTool
}

// isCheckTask goes by the words of a name such as test:unit, type-check or :app:integrationTest.
func isCheckTask(name string) bool {
	words := wordsOf(name)
	isCheckWord := func(word string) bool { return has(checkWords, word) }
	takesItBack := func(word string) bool { return has(notChecks, word) }
	return slices.ContainsFunc(words, isCheckWord) && !slices.ContainsFunc(words, takesItBack)
}

func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isCheckScript knows a project's own script by its name, or by a directory called ci.
func isCheckScript(file string) bool {
	isScratch := strings.HasPrefix(file, "/tmp/") && strings.Count(file, "/") == 2
	isInstalled := !strings.ContainsAny(file, "/.") || strings.HasPrefix(file, "/usr/") ||
		strings.HasPrefix(file, "/bin/")
	if isInstalled || isScratch {
		return false
	}

	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	inCI := strings.TrimPrefix(path.Base(path.Dir(file)), ".") == "ci"
	return inCI || isCheckTask(name) || has(" runtests cibuild presubmit ", name)
}

package activity

import (
	"path"
	"slices"
	"strings"

	"provenance/internal/base/words"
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
	if slices.ContainsFunc(args[1:], func(arg string) bool { return words.Has(inquiries, arg) }) {
		return false
	}

	program := shell.Command{Args: args}.Program()
	parts := operandsOf(args)
	switch {
	case words.Has(checkers, program) || isBuiltInRunner(program, args):
		return len(parts) == 0 || !words.Has("cache config", parts[0])
	case words.Has(tools, program):
		return len(parts) > 0 && (words.Has(checkWords, parts[0]) || strings.HasPrefix(parts[0], "test:"))
	case words.Has(runners, program):
		return runsCheckTask(program, args, parts)
	default:
		return isCheckScript(args[0]) || (len(parts) > 0 && words.Has(anyToolWords, parts[0]) && mayCheck(command))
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
	isInterpreter := words.Has("python node tsx ruby php perl coverage", interpreter)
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
	var parts []string
	for i := 1; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		switch target, isTarget := strings.CutPrefix(arg, "--target="); {
		case isTarget:
			parts = append(parts, target)
		case words.Has(valuedOptions, arg) || arg == "workspace":
			i++
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") && !strings.Contains(arg, "="):
			parts = append(parts, arg)
		}
	}
	return parts
}

func runsCheckTask(program string, args, parts []string) bool {
	switch {
	case program == "make" || program == "gmake":
		buildsAll := len(parts) == 0 || slices.Contains(parts, "all")
		return !slices.Contains(args, "-n") && (buildsAll || slices.ContainsFunc(parts, isCheckTask))
	case program == "mvn" || program == "mvnw":
		runsTests := func(goal string) bool { return words.Has("package install", goal) || isCheckTask(goal) }
		return slices.ContainsFunc(parts, runsTests)
	case len(parts) == 0 || words.Has(managing, parts[0]):
		return false
	case words.Has("npm pnpm yarn bun", program):
		return runsCheckScript(parts)
	default:
		return slices.ContainsFunc(parts, isCheckTask)
	}
}

// runsCheckScript is for the npm family, where the words after the script's name are its arguments.
func runsCheckScript(parts []string) bool {
	if parts[0] == "ci" { // installs
		return false
	}

	for len(parts) > 1 && words.Has("run run-script exec workspaces foreach recursive", parts[0]) {
		parts = parts[1:]
	}
	if words.Has(runners, parts[0]) || words.Has(tools, parts[0]) {
		return Rules{}.isCheck(shell.Command{Args: parts})
	}

	isFile := words.Has(".ts .js .mjs .tsx", path.Ext(parts[0]))
	if isFile {
		return isCheckScript(parts[0])
	}
	isAnyTool := len(parts) > 1 && words.Has(anyToolWords, parts[1])
	return parts[0] == "t" || words.Has(checkers, parts[0]) || isCheckTask(parts[0]) || isAnyTool
}

// isCheckTask goes by the words of a name such as test:unit, type-check or :app:integrationTest.
func isCheckTask(name string) bool {
	parts := wordsOf(name)
	isCheckWord := func(word string) bool { return words.Has(checkWords, word) }
	takesItBack := func(word string) bool { return words.Has(notChecks, word) }
	return slices.ContainsFunc(parts, isCheckWord) && !slices.ContainsFunc(parts, takesItBack)
}

func wordsOf(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(words.Split(name), " ")))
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
	return inCI || isCheckTask(name) || words.Has("runtests cibuild presubmit", name)
}

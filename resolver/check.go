package resolver

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"provenance/transcript"
)

var (
	// checkers test, build or lint whatever their arguments are.
	checkers = strings.Fields(`pytest unittest tox nox mypy pyright ruff flake8 pylint jest vitest mocha tsc eslint biome playwright
		golangci-lint staticcheck gotestsum shellcheck ctest ninja rspec rubocop phpunit phpstan prove bats xcodebuild gcc g++ clang javac`)
	// drivers do so when an argument starts with one of checkWords, as "go vet" and "npm run test:unit" do.
	drivers    = strings.Fields("go cargo npm pnpm yarn bun deno node make just task mvn mvnw gradle gradlew dotnet mix swift bazel rake rails zig cmake composer flutter dart sbt")
	checkWords = strings.Fields("test build check lint vet clippy nextest verify compile typecheck package")
	// wrappers run the command that follows them.
	wrappers = strings.Fields("env time timeout nice sudo exec command npx bunx uv uvx poetry pipenv bundle run sh bash zsh python python3 if then do !")
)

// IsCheck reports whether a shell command runs tests, a build or a linter.
func IsCheck(command string) bool {
	// What follows is a here-document: a file or a message, not commands.
	command, _, _ = strings.Cut(command, "<<")
	return slices.ContainsFunc(simpleCommands(command), func(words []string) bool {
		for len(words) > 1 && (slices.Contains(wrappers, path.Base(words[0])) || strings.ContainsAny(words[0][:1], "-0123456789") || strings.Contains(words[0], "=")) {
			words = words[1:]
		}
		program := path.Base(words[0])
		if slices.Contains(drivers, program) {
			arguments := words[1:min(len(words), 5)]
			return program == "make" && len(arguments) == 0 || slices.ContainsFunc(arguments, startsWithCheckWord)
		}
		isScript := strings.ContainsAny(words[0], "/.")
		return slices.Contains(checkers, program) || isScript && (startsWithCheckWord(strings.TrimLeft(strings.TrimPrefix(program, "run"), "_-")) || strings.Contains(words[0], "ci/"))
	})
}

func startsWithCheckWord(word string) bool {
	word = strings.TrimLeft(word, "-")
	if strings.HasPrefix(word, ":") { // Gradle's :project:task
		word = word[strings.LastIndexByte(word, ':')+1:]
	}
	return slices.ContainsFunc(checkWords, func(checkWord string) bool {
		rest, ok := strings.CutPrefix(word, checkWord)
		return ok && (rest == "" || strings.ContainsAny(rest[:1], "s:-_.") && rest != ".json")
	})
}

// simpleCommands splits a command line into the words of each command. Quoted text is passed over,
// unless it is the script of "sh -c".
func simpleCommands(line string) [][]string {
	var commands [][]string
	var words []string
	for line += ";"; line != ""; {
		at := strings.IndexAny(line, ";&|()\n'\"")
		if at < 0 {
			break
		}
		mark := line[at : at+1]
		words, line = append(words, strings.Fields(line[:at])...), line[at+1:]
		if mark == "'" || mark == `"` {
			quoted, rest, _ := strings.Cut(line, mark)
			if line = rest; len(words) > 1 && strings.HasSuffix(words[len(words)-2], "sh") && strings.HasSuffix(words[len(words)-1], "c") {
				commands = append(commands, simpleCommands(quoted)...)
			}
		} else if len(words) > 0 {
			commands, words = append(commands, words), nil
		}
	}
	return commands
}

var (
	// verdict is how test runners say that something failed.
	verdict = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(--- )?FAIL(ED)?\b|^not ok \d|\b[1-9]\d* (failed|failing)\b|^test result: FAILED`)
	})
	complaint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(error|panic|assert\w*|expected|want)\b|\w\.\w+:\d+`)
	})
)

func newCheck(step Step, event transcript.Event) Check {
	check := Check{
		Step: step, Command: cut(event.Command, maxCommandBytes),
		Failed: event.Failed, ExitCode: event.ExitCode, Unfinished: event.Running(),
	}
	var failure, detail, first string
	for line := range strings.Lines(event.Output) {
		line = strings.TrimSpace(line)
		first = cmp.Or(first, line)
		switch {
		case failure == "" && mayBeVerdict(line) && verdict().MatchString(line):
			failure, check.Failed = line, true
		case check.Failed && detail == "" && complaint().MatchString(line):
			detail = line
		}
		if failure != "" && detail != "" {
			break
		}
	}
	if check.Failed {
		check.Summary = cut(cmp.Or(strings.TrimSpace(failure+"  "+detail), first), 300)
	}
	return check
}

// mayBeVerdict spares the regular expression nearly every line of a long output.
func mayBeVerdict(line string) bool {
	return strings.Contains(line, "FAIL") || strings.Contains(line, " fail") || strings.HasPrefix(line, "not ok")
}

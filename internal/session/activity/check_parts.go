package activity

import (
	"slices"
	"strings"

	"provenance/internal/base/files"
	"provenance/internal/base/words"
	"provenance/internal/parse/cilog"
	"provenance/internal/parse/shell"
)

// Kind says what a check proves.
type Kind string

// The kinds. A type checker that is also the compiler counts as a build.
const (
	Test  Kind = "test"
	Build Kind = "build"
	Lint  Kind = "lint"
)

// CheckPart is one command that is a check.
type CheckPart struct {
	// Text is the command as it is written.
	Text string
	Kind Kind
	// Program ran in Directory.
	Program, Directory string
	// Paths narrow it to some packages or files, and Filters to some tests. Without any, it checks all in its Directory.
	Paths   []string
	Filters []string
}

// maxPartBytes is far above what is shown, since text is redacted before it is shortened.
const maxPartBytes = maxCommandBytes

func partsOf(commands []shell.Command, directory string, verdict cilog.Verdict) []CheckPart {
	parts := make([]CheckPart, len(commands))
	for i, command := range commands {
		args := withoutInterpreter(command)
		parts[i] = CheckPart{
			Text: cut(command.Text, maxPartBytes), Kind: kindOf(args),
			Program:   strings.Clone(shell.Command{Args: args}.Program()),
			Directory: strings.Clone(shell.Resolve(directory, command.Dir)),
		}
		parts[i].Paths, parts[i].Filters = scopeOf(args)
	}

	// The output knows better than a name. "make check" may run tests, and "go test -run Typo" runs none.
	namesTests := slices.ContainsFunc(parts, func(part CheckPart) bool { return part.Kind == Test })
	for i, part := range parts {
		switch {
		case verdict.Tested && !namesTests && part.isTask():
			parts[i].Kind = Test
		case verdict.FoundNoTest && part.Kind == Test:
			parts[i].Kind = Build
		}
	}
	return parts
}

// isTask reports whether the project itself says what the command does, as for a script or a target of make.
func (p CheckPart) isTask() bool {
	return !words.Has(checkers, p.Program) && !words.Has(tools, p.Program)
}

// kindOf goes by the names in a command that is known to be a check.
func kindOf(args []string) Kind {
	program := shell.Command{Args: args}.Program()
	names := namesIn(program, args)
	isNamed := func(lists ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return words.Has(strings.Join(lists, ""), name) })
	}

	switch {
	case onlyCompilesTests(program, args):
		return Build
	case words.Has(testRunners, program) || slices.Contains(args, "--test") && !words.Has(tools, program):
		return Test
	case words.Has("mvn mvnw gradle gradlew", program) && isNamed(" build check verify package install "):
		return Test
	case program == "xcodebuild" && slices.Contains(args, "test"):
		return Test
	case words.Has(compilers, program) || program == "cmake" || (program == "cargo" && isNamed(" check ")):
		return Build
	case words.Has(linters, program) || isBuiltInRunner(program, args):
		return Lint
	case isNamed(testWords, testRunners):
		return Test
	case isNamed(buildWords, compilers):
		return Build
	case isNamed(lintWords, linters, " check checks verify validate ") || words.Has(tools, program):
		return Lint
	case program == "make" || program == "gmake":
		if isNamed(" ci ") {
			return Test
		}
		return Build
	default:
		return Test // a script of CI, or a command that the user added
	}
}

// namesIn returns the word that says most of each subcommand or task: "lint" for test:lint.
func namesIn(program string, args []string) []string {
	tasks := operandsOf(args)
	switch {
	case words.Has(tools, program):
		tasks = tasks[:min(len(tasks), 1)]
	case !words.Has(runners, program):
		tasks = append(tasks[:min(len(tasks), 1)], program)
	}

	var names []string
	for _, task := range tasks {
		if words.Has(checkers, task) {
			return append(names, task) // the rest are its arguments
		}

		parts := wordsOf(task)
		if at := slices.IndexFunc(parts, func(word string) bool { return words.Has(lintWords+buildWords, word) }); at >= 0 {
			parts = parts[at : at+1]
		}
		names = append(names, parts...)

		if words.Has("npm pnpm yarn bun", program) && isCheckTask(task) {
			break // the rest are the script's arguments
		}
	}
	return names
}

func onlyCompilesTests(program string, args []string) bool {
	line := " " + strings.Join(args, " ") + " "
	says := func(option string) bool { return strings.Contains(line, option) }
	if program == "go" {
		return args[min(1, len(args)-1)] == "test" && slices.ContainsFunc([]string{" -c ", "-run ^$ ", "-run=^$ "}, says)
	}
	return slices.ContainsFunc([]string{" --no-run ", " -DskipTests", " -Dmaven.test.skip", " -x test "}, says)
}

// scopeOf returns the arguments that choose a part of all that a command could check.
func scopeOf(args []string) (paths, filters []string) {
	const filtering = ` -run -k -t -p -g --grep --filter --package --test --tests -FullNameFilter `

	for i := 1; i < len(args); i++ {
		option, value, hasValue := strings.Cut(args[i], "=")
		switch {
		case words.Has(filtering, option) && hasValue:
			filters = append(filters, strings.Clone(value))
		case strings.HasPrefix(option, "-"):
		case words.Has(filtering, args[i-1]):
			filters = append(filters, strings.Clone(args[i]))
		case strings.ContainsAny(option, `/\.`) && !words.Has(". ./...", option):
			paths = append(paths, strings.Clone(strings.TrimSuffix(shell.Resolve("", args[i]), "/...")))
		}
	}
	return paths, filters
}

// IsSameAs reports whether two calls ran the same checks in the same places.
func (c Check) IsSameAs(other Check) bool {
	return slices.EqualFunc(c.Parts, other.Parts, func(a, b CheckPart) bool {
		return a.Text == b.Text && a.Directory == b.Directory
	})
}

// Repeats reports whether the check ran again all that an earlier one did of its own Kind.
func (c Check) Repeats(earlier Check) bool {
	kind := earlier.Kind()
	return !slices.ContainsFunc(earlier.Parts, func(part CheckPart) bool {
		return part.Kind == kind && !slices.ContainsFunc(c.Parts, part.isRepeatedBy)
	})
}

func (p CheckPart) isRepeatedBy(later CheckPart) bool {
	// Tests that run have been built.
	provesAsMuch := later.Kind == p.Kind || (later.Kind == Test && p.Kind == Build)
	mayBeSameTool := later.Program == p.Program || later.isTask() || p.isTask()
	isAsHigh := later.Directory == p.Directory || files.IsWithin(later.Directory, p.Directory)
	if !provesAsMuch || !mayBeSameTool || !isAsHigh {
		return false
	}

	isLeftOut := func(own string) bool {
		return !slices.ContainsFunc(later.Paths, func(wide string) bool { return strings.HasPrefix(own+"/", wide+"/") })
	}
	isNew := func(filter string) bool { return !slices.Contains(p.Filters, filter) }

	hasAllPaths := len(later.Paths) == 0 || (len(p.Paths) > 0 && !slices.ContainsFunc(p.Paths, isLeftOut))
	return hasAllPaths && !slices.ContainsFunc(later.Filters, isNew)
}

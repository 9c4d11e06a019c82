package shell

import (
	"slices"
	"strings"
)

// wrapper is a program that runs the command after its own arguments, and exits as that does.
type wrapper struct {
	// name is the program, with its subcommands.
	name string
	// valued are its options that take the next word.
	valued string
	// operands is how many words it takes before the command.
	operands int
}

var wrappers = []wrapper{
	{name: "env", valued: "-u -C"},
	{name: "time", valued: "-f -o"},
	{name: "timeout", valued: "-k -s", operands: 1},
	{name: "gtimeout", valued: "-k -s", operands: 1},
	{name: "nice", valued: "-n"},
	{name: "sudo", valued: "-u -g"},
	{name: "flock", valued: "-w", operands: 1},
	{name: "xargs", valued: "-I -n -P -L -d"},
	{name: "exec"},
	{name: "command"},
	{name: "busybox"},
	{name: "nohup"},
	{name: "stdbuf"},
	{name: "xvfb-run"},
	{name: "cross-env"},
	{name: "rtk"},
	{name: "corepack"},
	{name: "npx", valued: "-p --package"},
	{name: "bunx", valued: "-p --package"},
	{name: "bun x"},
	{name: "npm exec", valued: "-w --workspace"},
	{name: "pnpm exec"},
	{name: "pnpm dlx"},
	{name: "yarn exec"},
	{name: "yarn dlx"},
	{name: "uvx", valued: "--from --with -p --python"},
	{name: "uv run", valued: "--with --extra --group --package --project --directory -p --python"},
	{name: "poetry run"},
	{name: "pipenv run"},
	{name: "pipx run"},
	{name: "pdm run"},
	{name: "conda run", valued: "-n -p"},
	{name: "bundle exec"},
	{name: "direnv exec", operands: 1},
	{name: "docker exec", valued: "-e -u -w", operands: 1},
	{name: "docker compose exec", valued: "-e -u -w", operands: 1},
	{name: "docker compose run", valued: "-e -u -w -v", operands: 1},
	{name: "docker-compose exec", valued: "-e -u -w", operands: 1},
	{name: "docker-compose run", valued: "-e -u -w -v", operands: 1},
}

// markedWrappers have their command after a word that marks it.
var markedWrappers = map[string][]string{
	"mise": {"--"}, "kubectl": {"--"}, "devbox": {"--"}, "nix": {"-c", "--command"},
}

// unwrap returns the command that args come down to. A wrapper that is given none is the command itself.
func unwrap(args []string) []string {
	for {
		inner := wrapped(args)
		if len(inner) == 0 {
			return args
		}
		args = inner
	}
}

// wrapped takes one wrapper off. It returns nothing if args start with none.
func wrapped(args []string) []string {
	if len(args) < 2 {
		return nil
	}
	program := programName(args[0])

	onlyLooksUp := args[1] == "-v"                                       // as "command -v" does
	runsTask := program == "mise" && args[1] != "exec" && args[1] != "x" // what follows "--" is the task's
	if onlyLooksUp || runsTask {
		return nil
	}

	isMark := func(arg string) bool { return slices.Contains(markedWrappers[program], arg) }
	if at := slices.IndexFunc(args, isMark); at > 0 {
		return args[at+1:]
	}

	for _, w := range wrappers {
		if rest, found := w.cutName(program, args[1:]); found {
			return w.skipOwnArguments(rest)
		}
	}
	return nil
}

// cutName returns args without the wrapper's subcommands, if they and the program are its own.
func (w wrapper) cutName(program string, args []string) (rest []string, found bool) {
	name, words, _ := strings.Cut(w.name, " ")
	if name != program {
		return nil, false
	}

	subcommands := strings.Fields(words)
	if len(args) < len(subcommands) || !slices.Equal(subcommands, args[:len(subcommands)]) {
		return nil, false
	}
	return args[len(subcommands):], true
}

// skipOwnArguments passes over options, operands, and settings such as NAME=VALUE.
func (w wrapper) skipOwnArguments(args []string) []string {
	args = skipOptions(args, strings.Fields(w.valued)...)
	args = args[min(w.operands, len(args)):]
	for len(args) > 0 && strings.Contains(args[0], "=") {
		args = args[1:]
	}
	return args
}

// skipOptions returns args from the first operand on. The valued options take the next word too.
func skipOptions(args []string, valued ...string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if slices.Contains(valued, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

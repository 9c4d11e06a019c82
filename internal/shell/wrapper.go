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

func wrapped(args []string) []string {
	if len(args) < 2 {
		return nil
	}
	program := programName(args[0])

	// "command -v" only looks a name up, and "mise run TASK -- ARGS" passes arguments to a task.
	if args[1] == "-v" || (program == "mise" && args[1] != "exec" && args[1] != "x") {
		return nil
	}
	if at := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(markedWrappers[program], arg) }); at > 0 {
		return args[at+1:]
	}

	for _, w := range wrappers {
		if !strings.HasPrefix(w.name, program) {
			continue
		}
		name := strings.Fields(w.name)
		if name[0] != program || len(args) < len(name) || !slices.Equal(name[1:], args[1:len(name)]) {
			continue
		}

		rest := skipOptions(args[len(name):], strings.Fields(w.valued)...)
		rest = rest[min(w.operands, len(rest)):]
		for len(rest) > 0 && strings.Contains(rest[0], "=") {
			rest = rest[1:]
		}
		return rest
	}
	return nil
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

// Git splits a git command after git's own options. dir is where -C leads, from the command's Dir.
func (c Command) Git() (subcommand string, args []string, dir string) {
	if c.Program() != "git" {
		return "", nil, ""
	}

	rest := skipOptions(c.Args[1:], "-C", "-c", "--git-dir", "--work-tree")
	if at := slices.Index(c.Args[:len(c.Args)-len(rest)], "-C"); at >= 0 && at+1 < len(c.Args) {
		dir = c.Args[at+1]
	}
	if len(rest) == 0 {
		return "", nil, dir
	}
	return rest[0], rest[1:], dir
}

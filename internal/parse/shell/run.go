package shell

import (
	"slices"
	"strconv"
	"strings"
)

// run adds a command whose words are expanded. Those that act on the shell itself are followed instead.
func (w *walker) run(args []string, text string, s scope) {
	command := Command{
		Args: unwrap(args), Text: text, HasLists: w.hasLists,
		Dir: w.dir, Redirects: s.redirects, Input: s.input, Decisive: s.decisive,
	}

	switch program := command.Program(); {
	case program == "cd" || program == "pushd":
		w.changeDirectory(command.Operands())
	case program == "set" && len(command.Args) > 1:
		w.setOptions(command.Args[1:])
	case program == "eval":
		w.script(strings.Join(command.Args[1:], " "), s)
	case slices.Contains(shells, program):
		w.nestedShell(command, s)
	case slices.Contains(powerShells, program):
		w.nestedPowerShell(command, s)
	default:
		command.Source = sourceOf(command)
		w.foreign(command, s)
	}
}

func (w *walker) changeDirectory(operands []string) {
	target := "$HOME"
	if len(operands) > 0 {
		target = operands[0]
	}
	w.dir = Resolve(w.dir, target)
}

// setOptions follows "set -e" and "set -o pipefail". A plus in place of the minus turns an option off.
func (w *walker) setOptions(args []string) {
	for i, arg := range args {
		isOptions := len(arg) > 1 && (arg[0] == '-' || arg[0] == '+') && arg[1] != '-'
		switch {
		case isOptions && strings.Contains(arg, "e"):
			w.errexit = arg[0] == '-'
		case arg == "errexit" && i > 0:
			w.errexit = strings.HasPrefix(args[i-1], "-")
		case arg == "pipefail" && i > 0:
			w.pipefail = strings.HasPrefix(args[i-1], "-")
		}
	}
}

var shells = []string{"sh", "bash", "zsh", "dash", "ksh"}

// nestedShell follows "bash -c SCRIPT" and "bash <<EOF", and reads "bash FILE" as "FILE".
func (w *walker) nestedShell(command Command, s scope) {
	operands := skipOptions(command.Args[1:], "-o", "-O", "-eo", "-euo", "-euxo")
	options := command.Args[1 : len(command.Args)-len(operands)]
	onlyChecksSyntax := slices.Contains(options, "-n")

	switch {
	case len(operands) > 0 && slices.ContainsFunc(options, takesScript):
		w.newShell(operands[0], options, operands[1:], s)
	case len(operands) > 0 && !onlyChecksSyntax:
		command.Args = operands
		if !strings.Contains(operands[0], "/") {
			command.Args[0] = "./" + operands[0]
		}
		w.commands = append(w.commands, command)
	case command.Input != "":
		s.input = "" // the shell has read it
		w.newShell(command.Input, options, nil, s)
	default:
		w.commands = append(w.commands, command)
	}
}

// takesScript knows -c, also among other letters, as in -lc.
func takesScript(option string) bool {
	isShort := strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--")
	return isShort && strings.Contains(option, "c")
}

// newShell visits a script in a shell that has only the given options. parameters are $0, $1 and so on.
func (w *walker) newShell(script string, options, parameters []string, s scope) {
	s.isTested = false

	w.subshell(func() {
		w.errexit = false
		w.pipefail = false
		w.setOptions(options)

		for position, value := range parameters {
			w.set(strconv.Itoa(position), value)
		}
		w.script(script, s)
	})
}

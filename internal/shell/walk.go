package shell

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker goes through a syntax tree as a shell would, but takes every branch once.
type walker struct {
	commands  []Command
	dir       string
	variables map[string]string
	// errexit and pipefail are the options of "set -eo pipefail".
	errexit, pipefail bool
}

// scope is what a statement inherits from those around it.
type scope struct {
	decisive  bool
	redirects []Redirect
	input     string
	nesting   int
}

// hidden is the scope of a statement whose exit code says nothing.
func (s scope) hidden() scope {
	s.decisive = false
	return s
}

// subshell runs body, and then takes back its changes to the directory, the variables and the options.
func (w *walker) subshell(body func()) {
	saved := *w
	saved.variables = maps.Clone(w.variables)
	body()
	saved.commands = w.commands
	*w = saved
}

func (w *walker) list(statements []*syntax.Stmt, s scope) {
	for i, statement := range statements {
		// Under set -e a failure ends the script, except on the left of && and ||.
		binary, _ := statement.Cmd.(*syntax.BinaryCmd)
		endsScript := w.errexit && (binary == nil || binary.Op != syntax.AndStmt)

		inner := s
		inner.decisive = s.decisive && (i == len(statements)-1 || endsScript)
		w.statement(statement, inner)
		s.redirects = appending(s.redirects)
	}
}

// appending is for the later commands of a group whose output goes to one file.
func appending(redirects []Redirect) []Redirect {
	redirects = slices.Clone(redirects)
	for i := range redirects {
		if redirects[i].Mode == Write {
			redirects[i].Mode = Append
		}
	}
	return redirects
}

func (w *walker) statement(statement *syntax.Stmt, s scope) {
	if statement.Negated || statement.Background {
		s = s.hidden()
	}
	s = w.redirect(statement.Redirs, s)

	switch node := statement.Cmd.(type) {
	case nil:
		w.commands = append(w.commands, Command{Dir: w.dir, Redirects: s.redirects})
	case *syntax.CallExpr:
		w.call(node, s)
	case *syntax.DeclClause:
		w.declare(node, s)
	case *syntax.BinaryCmd:
		w.binary(node, s)
	case *syntax.Block:
		w.list(node.Stmts, s)
	case *syntax.Subshell:
		w.subshell(func() { w.list(node.Stmts, s) })
	case *syntax.TimeClause:
		if node.Stmt != nil {
			w.statement(node.Stmt, s)
		}
	case *syntax.ForClause:
		w.loop(node, s)
	default:
		w.branches(node, s.hidden())
	}
}

// branches visits the statements of an if, a while, a case or a function, any of which may not have run.
func (w *walker) branches(node syntax.Node, s scope) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, isStatement := inner.(*syntax.Stmt)
		if isStatement {
			w.statement(statement, s)
		}
		return !isStatement
	})
}

// loop gives the variable all its values at once, so that the body is seen to use each.
func (w *walker) loop(loop *syntax.ForClause, s scope) {
	if words, ok := loop.Loop.(*syntax.WordIter); ok {
		w.set(words.Name.Value, strings.Join(w.fields(words.Items, s), " "))
	}
	s.decisive = s.decisive && w.errexit
	w.list(loop.Do, s)
}

func (w *walker) binary(node *syntax.BinaryCmd, s scope) {
	switch node.Op {
	case syntax.AndStmt:
		w.statement(node.X, s)
		s.redirects = appending(s.redirects)
		w.statement(node.Y, s)
	case syntax.OrStmt:
		left := s
		left.decisive = s.decisive && exitsWithFailure(node.Y)
		w.statement(node.X, left)
		w.statement(node.Y, s.hidden())
	default:
		w.pipe(node, s)
	}
}

// exitsWithFailure reports whether a statement is "exit 1", or a group that ends so.
func exitsWithFailure(statement *syntax.Stmt) bool {
	switch node := statement.Cmd.(type) {
	case *syntax.Block:
		return len(node.Stmts) > 0 && exitsWithFailure(node.Stmts[len(node.Stmts)-1])
	case *syntax.CallExpr:
		return len(node.Args) == 2 && node.Args[0].Lit() == "exit" && node.Args[1].Lit() != "0"
	default:
		return false
	}
}

func (w *walker) pipe(node *syntax.BinaryCmd, s scope) {
	left := s
	left.decisive = s.decisive && w.pipefail
	left.redirects = nil
	start := len(w.commands)
	w.subshell(func() { w.statement(node.X, left) })
	middle := len(w.commands)

	s.input = ""
	if middle > start {
		s.input, _ = w.commands[middle-1].Prints()
	}
	w.subshell(func() { w.statement(node.Y, s) })

	for i := start; i < middle; i++ {
		for _, filter := range w.commands[middle:] {
			w.commands[i].Filters = append(w.commands[i].Filters, filter.Args)
		}
	}
}

func (w *walker) declare(clause *syntax.DeclClause, s scope) {
	command := Command{Args: []string{clause.Variant.Value}, Dir: w.dir, Redirects: s.redirects}
	for _, assignment := range clause.Args {
		if assignment.Name == nil {
			command.Args = append(command.Args, w.text(assignment.Value, s))
			continue
		}
		command.Args = append(command.Args, assignment.Name.Value)
		w.assign(assignment, s.hidden())
	}
	w.commands = append(w.commands, command)
}

func (w *walker) call(call *syntax.CallExpr, s scope) {
	if len(call.Args) == 0 {
		for _, assignment := range call.Assigns {
			w.assign(assignment, s)
		}
		return
	}

	for _, assignment := range call.Assigns {
		w.text(assignment.Value, s.hidden()) // for the commands in it
	}
	w.run(w.fields(call.Args, s.hidden()), s)
}

func (w *walker) run(args []string, s scope) {
	command := Command{Args: unwrap(args), Dir: w.dir, Redirects: s.redirects, Input: s.input, Decisive: s.decisive}

	switch program := command.Program(); {
	case program == "cd" || program == "pushd":
		w.changeDirectory(command.Operands())
	case program == "set" && len(command.Args) > 1:
		w.setOptions(command.Args[1:])
	case program == "eval":
		w.script(strings.Join(command.Args[1:], " "), s)
	case slices.Contains(shells, program):
		w.nestedShell(command, s)
	default:
		command.Source = sourceOf(command)
		w.foreign(command, s)
	}
}

func (w *walker) changeDirectory(operands []string) {
	target := append(operands, "$HOME")[0]
	if path.IsAbs(target) || strings.HasPrefix(target, "$") {
		w.dir = target
	} else {
		w.dir = path.Join(w.dir, target)
	}
}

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
	hasScript := slices.ContainsFunc(options, func(option string) bool {
		return strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--") && strings.Contains(option, "c")
	})

	script := command.Input
	switch {
	case hasScript && len(operands) > 0:
		script = operands[0]
	case len(operands) > 0 && !slices.Contains(options, "-n"):
		command.Args = operands
		if !strings.Contains(operands[0], "/") {
			command.Args[0] = "./" + operands[0]
		}
		fallthrough
	case script == "":
		w.commands = append(w.commands, command)
		return
	default:
		s.input = ""
	}

	w.subshell(func() {
		w.errexit = false
		w.pipefail = false
		w.setOptions(options)
		if hasScript && len(operands) > 0 {
			for position, value := range operands[1:] {
				w.set(strconv.Itoa(position), value)
			}
		}
		w.script(script, s)
	})
}

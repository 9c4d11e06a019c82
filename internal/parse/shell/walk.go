package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// walker goes through a syntax tree as a shell would, but takes every branch once.
type walker struct {
	commands  []Command
	dir       string
	variables map[string]string
	// errexit and pipefail are the options of "set -eo pipefail".
	errexit, pipefail bool
	// hasLists is true once a variable holds several values.
	hasLists bool
}

// scope is what a statement inherits from those around it.
type scope struct {
	// decisive, redirects and input become those of a [Command].
	decisive  bool
	redirects []Redirect
	input     string
	// isTested is true on the left of && and ||, where a shell ignores set -e.
	isTested bool
	// source is the script that it stands in, and nesting counts those around it too.
	source  string
	nesting int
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

// list visits statements that run one after another. The last gives the exit code.
func (w *walker) list(statements []*syntax.Stmt, s scope) {
	for i, statement := range statements {
		isLast := i == len(statements)-1
		inner := s
		inner.decisive = s.decisive && (isLast || w.failureEndsScript(statement.Cmd, s))

		w.statement(statement, inner)
		s.redirects = appending(s.redirects)
	}
}

// failureEndsScript reports whether set -e is in force, and acts on any failure of a command.
func (w *walker) failureEndsScript(command syntax.Command, s scope) bool {
	return w.errexit && !s.isTested && !endsInAnd(command)
}

// endsInAnd knows "a && b", also at the end of a group or a loop. If a fails, set -e lets the script go on.
func endsInAnd(command syntax.Command) bool {
	var body []*syntax.Stmt
	switch node := command.(type) {
	case *syntax.BinaryCmd:
		return node.Op == syntax.AndStmt
	case *syntax.Block:
		body = node.Stmts
	case *syntax.ForClause:
		body = node.Do
	}
	return len(body) > 0 && endsInAnd(body[len(body)-1].Cmd)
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
		w.setList(words.Name.Value, w.fields(words.Items, s))
	}

	// Otherwise only the last round gives the exit code.
	s.decisive = s.decisive && w.failureEndsScript(loop, s)
	w.list(loop.Do, s)
}

func (w *walker) binary(node *syntax.BinaryCmd, s scope) {
	left := s
	left.isTested = true

	switch node.Op {
	case syntax.AndStmt:
		w.statement(node.X, left)
		s.redirects = appending(s.redirects)
		w.statement(node.Y, s)
	case syntax.OrStmt:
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

// declare is for export, local and their like. The command has the names that they set, without the values.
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
	args := w.fields(call.Args, s.hidden())
	w.run(args, written(call.Args, args, s.source), s)
}

// written returns the part of source that has the words of a call, from the program that its args come down to.
func written(words []*syntax.Word, args []string, source string) string {
	first := words[0]
	if inner := unwrap(args); len(inner) < len(args) {
		isProgram := func(word *syntax.Word) bool { return word.Lit() == inner[0] }
		first = words[slices.IndexFunc(words[1:], isProgram)+1]
	}

	end := min(int(words[len(words)-1].End().Offset()), len(source))
	return source[min(int(first.Pos().Offset()), end):end]
}

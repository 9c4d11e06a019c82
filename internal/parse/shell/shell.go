// Package shell lists the simple commands of a command line, as far as that can be done without
// running it. It follows cd, variables, pipes and "bash -c", and knows whose exit code counts.
// It reads POSIX shell and PowerShell.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is one program that a command line starts.
type Command struct {
	// Args are expanded, and without wrappers such as env and timeout. A variable that the command
	// line does not set stays as "$NAME". Args is empty for a bare redirection, and for Source alone.
	Args []string
	// Text is the command as it is written, without its wrappers and redirections.
	Text string
	// HasLists is true if an argument may hold all the values of a loop or an array, with spaces between them.
	HasLists bool
	// Dir is where cd has led. It is absolute, or relative to where the command line started.
	Dir       string
	Redirects []Redirect
	// Input is the standard input, if the command line spells it out.
	Input string
	// Source is a program in another language that the command runs, as with "python -c".
	Source string
	// Filters are the arguments of the commands that its output is piped through.
	Filters [][]string
	// Decisive is true if the command line can exit with 0 only when this command did.
	Decisive bool
}

// Redirect is a file that the shell opens for a command.
type Redirect struct {
	Path string
	Mode Mode
}

// Mode says how a redirection uses its file.
type Mode int

// The modes. Errors is for standard error alone.
const (
	Read Mode = iota
	Write
	Append
	Errors
)

// Program returns the name of the program, without its directory.
func (c Command) Program() string {
	if len(c.Args) == 0 {
		return ""
	}
	return programName(c.Args[0])
}

func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	if extension := path.Ext(name); extension == ".exe" || extension == ".cmd" || extension == ".bat" {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// Operands returns the arguments that are not options.
func (c Command) Operands() []string {
	var operands []string
	for i, arg := range c.Args {
		if i > 0 && !strings.HasPrefix(arg, "-") {
			operands = append(operands, arg)
		}
	}
	return operands
}

// Git splits a git command after git's own options. dir is where -C leads, from the command's Dir.
func (c Command) Git() (subcommand string, args []string, dir string) {
	if c.Program() != "git" {
		return "", nil, ""
	}

	rest := skipOptions(c.Args[1:], "-C", "-c", "--git-dir", "--work-tree")
	options := c.Args[:len(c.Args)-len(rest)]
	if at := slices.Index(options, "-C"); at >= 0 && at+1 < len(c.Args) {
		dir = c.Args[at+1]
	}

	if len(rest) == 0 {
		return "", nil, dir
	}
	return rest[0], rest[1:], dir
}

// Parse returns the commands of text, in the order in which they start. Text that is not shell is
// taken for a program in another language, as some agents' tools run.
func Parse(text string) []Command {
	w := &walker{variables: map[string]string{}}
	w.script(text, scope{decisive: true})
	return w.commands
}

// maxNesting ends a script that runs itself through "bash -c" or eval.
const maxNesting = 8

func (w *walker) script(text string, outer scope) {
	outer.nesting++
	if outer.nesting > maxNesting {
		return
	}

	outer.source = text
	var statements []*syntax.Stmt
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			// A shell would have run what came before the error.
			outer.decisive = false
			w.list(statements, outer)
			w.foreign(Command{Source: text, Dir: w.dir}, outer)
			return
		}
		statements = append(statements, statement)
	}
	w.list(statements, outer)
}

package main

import (
	"bytes"
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A bug replaces one line. Age counts the commits after the one that holds it.
type bug struct {
	File     string
	Line     int
	Old, New string
	Age      int
	log      []byte
}

func (b bug) apply(content []byte) []byte {
	lines := strings.Split(string(content), "\n")
	lines[b.Line-1] = b.New
	return []byte(strings.Join(lines, "\n"))
}

// mistakes has what each operator or constant may be mistaken for.
var mistakes = map[string]string{
	"==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">", "&&": "||", "||": "&&",
	"+": "-", "-": "+", "*": "/", "/": "*", "++": "--", "--": "++", "true": "false", "false": "true",
}

// possibleBugs lists every bug that can be planted in the functions of a file.
func possibleBugs(file string, content []byte) ([]bug, error) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, file, content, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}

	lines := strings.Split(string(content), "\n")
	var bugs []bug
	replace := func(from, to token.Pos, text string) {
		start := positions.Position(from)
		end := positions.Position(to)
		if start.Line != end.Line {
			return
		}

		old := lines[start.Line-1]
		// The indentation of a dropped statement would mark its place.
		changed := strings.TrimRight(old[:start.Column-1]+text+old[end.Column-1:], " \t")
		bugs = append(bugs, bug{File: file, Line: start.Line, Old: old, New: changed})
	}
	mistake := func(at token.Pos, text string) {
		if other, ok := mistakes[text]; ok {
			replace(at, at+token.Pos(len(text)), other)
		}
	}

	ast.Inspect(parsed, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.GenDecl:
			return false
		case *ast.BinaryExpr:
			mistake(node.OpPos, node.Op.String())
		case *ast.IncDecStmt:
			mistake(node.TokPos, node.Tok.String())
		case *ast.Ident:
			mistake(node.Pos(), node.Name)
		case *ast.ExprStmt:
			replace(node.Pos(), node.End(), "")
		case *ast.AssignStmt:
			if node.Tok != token.DEFINE {
				replace(node.Pos(), node.End(), "")
			}
		case *ast.BasicLit:
			if wrong := wrongLiteral(node); wrong != "" {
				replace(node.Pos(), node.End(), wrong)
			}
		}
		return true
	})
	return bugs, nil
}

// wrongLiteral returns a number that is one more, a string without its first byte, or else "".
func wrongLiteral(literal *ast.BasicLit) string {
	if number, err := strconv.Atoi(literal.Value); err == nil {
		return strconv.Itoa(number + 1)
	}

	text, err := strconv.Unquote(literal.Value)
	if err != nil || literal.Kind != token.STRING || text == "" {
		return ""
	}
	return strconv.Quote(text[1:])
}

// caught runs the tests of the bug's package with the bug in place, and keeps the log if they fail.
func (b *bug) caught(work string) (bool, error) {
	path := filepath.Join(work, b.File)
	content, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	if err := os.WriteFile(path, b.apply(content), 0o600); err != nil {
		return false, err
	}

	log, passed, err := goTest(work, filepath.Dir(b.File))
	b.log = log
	built := !bytes.Contains(log, []byte("[build failed]")) && !bytes.Contains(log, []byte("[setup failed]"))
	return !passed && built, errors.Join(err, os.WriteFile(path, content, 0o600))
}

func goTest(work, dir string) (log []byte, passed bool, err error) {
	// The limits end a bug that loops or allocates for ever.
	args := []string{"test", "-vet=off", "-short", "-timeout=10s", "-exec=prlimit --as=4000000000", "./" + dir}
	cmd := exec.CommandContext(context.Background(), "go", args...)
	cmd.Dir = work
	cmd.Env = slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"})

	log, err = cmd.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return log, false, nil
	}
	return log, err == nil, err
}

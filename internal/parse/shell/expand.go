package shell

import (
	"io"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// These bound what a few bytes of shell can be made to expand to.
const (
	maxVariableBytes = 64 << 10
	maxFields        = 2000
)

// unknownOutput stands for what a command substitution would have printed.
const unknownOutput = "$(…)"

// HasUnknownOutput reports whether an argument holds what another command printed.
func HasUnknownOutput(arg string) bool { return strings.Contains(arg, unknownOutput) }

// config expands words with the variables so far, and visits the commands inside them. It reads no directory.
func (w *walker) config(s scope) *expand.Config {
	s.redirects = nil
	s.input = ""

	return &expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			if value, isSet := w.variables[name]; isSet || name == "IFS" {
				return value
			}
			if name == "PWD" {
				return "."
			}
			return "$" + name
		}),
		CmdSubst: func(out io.Writer, substitution *syntax.CmdSubst) error {
			start := len(w.commands)
			w.subshell(func() {
				w.errexit = false // bash does not pass it on
				w.list(substitution.Stmts, s)
			})

			printed := unknownOutput
			if len(w.commands) == start+1 {
				if text, known := w.commands[start].Prints(); known {
					printed = text
				}
			}
			_, err := io.WriteString(out, printed)
			return err
		},
		ProcSubst: func(substitution *syntax.ProcSubst) (string, error) {
			w.subshell(func() { w.list(substitution.Stmts, s.hidden()) })
			return "/dev/fd/63", nil
		},
	}
}

// fields leaves out a word that cannot be expanded, which a shell would have refused.
func (w *walker) fields(words []*syntax.Word, s scope) []string {
	var fields []string
	for _, word := range words {
		// Most words need no expanding, which is slow.
		if plain := word.Lit(); plain != "" && !strings.ContainsAny(plain, `\{~`) {
			fields = append(fields, plain)
			continue
		}

		for field, err := range expand.FieldsSeq(w.config(s), word) {
			if err != nil || len(fields) >= maxFields {
				break
			}
			fields = append(fields, field)
		}
	}
	return fields
}

func (w *walker) text(word *syntax.Word, s scope) string {
	text, _ := expand.Literal(w.config(s), word) // what cannot be expanded is empty
	return text
}

func (w *walker) assign(assignment *syntax.Assign, s scope) {
	switch {
	case assignment.Name == nil:
	case assignment.Value != nil:
		w.set(assignment.Name.Value, w.text(assignment.Value, s))
	case assignment.Array != nil:
		// Like a loop's variable, an array has all its values at once.
		var values []string
		for _, element := range assignment.Array.Elems {
			values = append(values, w.text(element.Value, s))
		}
		w.setList(assignment.Name.Value, values)
	}
}

func (w *walker) set(name, value string) {
	if len(value) <= maxVariableBytes {
		w.variables[name] = value
	}
}

func (w *walker) setList(name string, values []string) {
	w.set(name, strings.Join(values, " "))
	w.hasLists = w.hasLists || len(values) > 1
}

// redirect adds a statement's own redirections to its scope.
func (w *walker) redirect(redirects []*syntax.Redirect, s scope) scope {
	for _, redirect := range redirects {
		mode := Write
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			s.input = w.hereDocument(redirect, s.hidden())
			continue
		case syntax.WordHdoc:
			s.input = w.text(redirect.Word, s.hidden()) + "\n"
			continue
		case syntax.DplIn, syntax.DplOut:
			continue
		case syntax.RdrIn:
			mode = Read
		case syntax.AppOut, syntax.AppAll:
			mode = Append
		}

		if redirect.N != nil && redirect.N.Value == "2" {
			mode = Errors
		}
		s.redirects = append(slices.Clip(s.redirects), Redirect{w.text(redirect.Word, s.hidden()), mode})
	}
	return s
}

func (w *walker) hereDocument(redirect *syntax.Redirect, s scope) string {
	if redirect.Hdoc == nil {
		return ""
	}

	// Quotes around the delimiter switch expansion off.
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return redirect.Hdoc.Lit()
	}
	text, _ := expand.Document(w.config(s), redirect.Hdoc) // what cannot be expanded is empty
	return text
}

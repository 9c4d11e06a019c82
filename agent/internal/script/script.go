// Package script reads the JavaScript programs from which a model calls its tools, as in
//
//	const r = await tools.exec_command({cmd: "go test ./..."}); text(r.output);
//
// It is for transcripts that record the program and what it printed, but not the calls. No program is run: the
// arguments are worked out from the constants in its text, and whatever depends on a result stays unknown.
package script

import (
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"provenance/agent/internal/jsonl"
)

// Program is what the text of a script says that it does.
type Program struct {
	// Calls are in the order in which they start. Those on a branch that was not taken are among them.
	Calls  []Call
	prints []printing
}

// Call is one use of a tool.
type Call struct {
	// Tool is empty if the program computes the name.
	Tool string
	// Argument is JSON, with null for each value that is unknown.
	Argument jsonl.Raw
	// Exact says that all of Argument is known, and that the call is in no loop of unknown length.
	Exact bool
}

// Read reports false for a text that is no program, or that takes too many steps to follow.
func Read(source string) (Program, bool) {
	// The agents run a script as the body of an async function.
	tree, err := js.Parse(parse.NewInputString("await (async () => {"+source+"\n})()"), js.Options{})
	if err != nil {
		return Program{}, false
	}

	e := evaluator{variables: map[*js.Var]value{}, budget: maxWork}
	e.eval(&tree.BlockStmt)
	return e.program, e.budget > 0
}

package script

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tdewolff/parse/v2/js"
)

// nameOf spells a global, such as "text", or a member of one, such as "JSON.stringify". It is empty for anything else.
func nameOf(node js.IExpr) string {
	switch n := node.(type) {
	case *js.Var:
		if declared(n).Decl == js.NoDecl {
			return string(n.Data)
		}
	case *js.DotExpr:
		if owner, isName := n.X.(*js.Var); isName && nameOf(owner) != "" {
			return nameOf(owner) + "." + n.Y.String()
		}
	}
	return ""
}

func (e *evaluator) call(n *js.CallExpr) value {
	// owner is what stands before the dot of a method.
	owner, method := n.X, value(nil)
	switch callee := n.X.(type) {
	case *js.DotExpr:
		owner, method = callee.X, callee.Y.String()
	case *js.IndexExpr:
		owner, method = callee.X, e.eval(callee.Y)
	}
	receiver := e.eval(owner)

	var arguments list
	for _, argument := range n.Args.List {
		arguments = append(arguments, e.eval(argument.Value))
	}
	first := member(arguments, 0.0)
	name, _ := method.(string)

	if nameOf(owner) == "tools" {
		return e.useTool(name, first)
	}
	if callee, isFunction := receiver.(function); isFunction && owner == n.X {
		return e.apply(callee, arguments...)
	}

	switch nameOf(n.X) {
	case "text":
		e.program.prints = append(e.program.prints, printing{asPattern(first), e.branches > 0})
		return nil
	case "Promise.all", "Promise.allSettled", "String":
		return first
	case "JSON.stringify":
		if encoded, isWhole := e.encode(first); isWhole {
			return string(encoded)
		}
		if returned, isResult := first.(result); isResult && returned.field != "" {
			return nil // it is printed with escapes
		}
		return asPattern(first)
	}

	if items, isList := receiver.(list); isList {
		if v, isUnderstood := e.listMethod(owner, items, name, arguments); isUnderstood {
			return v
		}
	}

	// Whatever is given a function may call it.
	for _, argument := range arguments {
		if callback, isFunction := argument.(function); isFunction {
			e.repeat(func() { e.apply(callback) })
		}
	}
	return nil
}

func (e *evaluator) useTool(tool string, argument value) value {
	encoded, isWhole := e.encode(argument)
	e.program.Calls = append(e.program.Calls, Call{Tool: tool, Argument: encoded, Exact: isWhole && e.loops == 0})
	return result{call: len(e.program.Calls) - 1}
}

func (e *evaluator) encode(v value) (encoded []byte, isWhole bool) {
	plain, isWhole := known(v, &e.budget)
	encoded, err := json.Marshal(plain, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return encoded, isWhole && err == nil
}

func (e *evaluator) apply(f function, arguments ...value) value {
	for i, parameter := range f.parameters.List {
		if i < len(arguments) {
			e.bind(parameter.Binding, arguments[i])
		} else {
			e.bind(parameter.Binding, e.eval(parameter.Default))
		}
	}

	outer := e.returned
	defer func() { e.returned = outer }()

	e.returned = nil
	e.eval(f.body)
	return e.returned
}

// listMethod calls a method of the list that owner evaluated to.
func (e *evaluator) listMethod(owner js.IExpr, items list, name string, arguments list) (_ value, isUnderstood bool) {
	first := member(arguments, 0.0)
	callback, isFunction := first.(function)
	_, isText := first.(string)

	var made list
	switch {
	case (name == "map" || name == "forEach") && isFunction:
		for i := 0; i < len(items) && e.budget > 0; i++ {
			made = append(made, e.apply(callback, items[i], float64(i)))
		}
		return made, true
	case name == "entries":
		for i, item := range items {
			made = append(made, list{float64(i), item})
		}
		return made, true
	case name == "join" && isText:
		for _, item := range items {
			made = append(made, first, item)
			e.budget -= sizeOf(first) + sizeOf(item)
		}
		if e.budget <= 0 {
			return nil, true
		}
		return concatenate(made[min(1, len(made)):]...), true
	case name == "push":
		e.assign(owner, slices.Concat(items, arguments))
		return nil, true
	default:
		return nil, false
	}
}

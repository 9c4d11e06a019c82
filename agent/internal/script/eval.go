package script

import (
	"maps"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// Following a program costs stepCost for each of its steps, and one for each byte that it builds.
const (
	maxWork  = 32 << 20
	stepCost = 1 << 10
)

// evaluator follows a program once from top to bottom, through both sides of every branch.
type evaluator struct {
	program   Program
	variables map[*js.Var]value
	budget    int
	// branches and loops count the enclosing constructs that may not run, and that may run many times.
	branches, loops int
	// returned is the value of the function that is being followed.
	returned value
}

func (e *evaluator) eval(node js.INode) value {
	if e.budget -= stepCost; e.budget <= 0 || node == nil {
		return nil
	}

	v := e.evalNode(node)
	e.budget -= sizeOf(v)
	return v
}

func (e *evaluator) evalNode(node js.INode) value {
	switch n := node.(type) {
	case *js.LiteralExpr:
		return literal(n)
	case *js.Var:
		return e.variables[declared(n)]
	case *js.GroupExpr:
		return e.eval(n.X)
	case *js.TemplateExpr:
		return e.template(n)
	case *js.ArrayExpr:
		return e.list(n)
	case *js.ObjectExpr:
		return e.object(n)
	case *js.ArrowFunc:
		return function{n.Params, &n.Body}
	case *js.FuncDecl:
		return function{n.Params, &n.Body}
	case *js.DotExpr:
		return member(e.eval(n.X), n.Y.String())
	case *js.IndexExpr:
		return member(e.eval(n.X), e.eval(n.Y))
	case *js.CallExpr:
		return e.call(n)
	case *js.BinaryExpr:
		return e.binary(n)
	case *js.UnaryExpr:
		if v := e.eval(n.X); n.Op == js.AwaitToken {
			return v
		}
		if n.Op == js.PostIncrToken || n.Op == js.PreIncrToken {
			e.assign(n.X, nil)
		}
	case *js.CondExpr:
		e.branch(n.Cond, n.X, n.Y)
	default:
		e.statement(node)
	}
	return nil
}

func (e *evaluator) statement(node js.INode) {
	switch n := node.(type) {
	case *js.BlockStmt:
		for _, statement := range n.List {
			if named, isFunction := statement.(*js.FuncDecl); isFunction && named.Name != nil {
				e.bind(named.Name, e.eval(named)) // it may be called above its declaration
			}
		}
		e.children(n)
	case *js.VarDecl:
		for _, element := range n.List {
			e.bind(element.Binding, e.eval(element.Default))
		}
	case *js.ReturnStmt:
		if e.returned = e.eval(n.Value); e.branches > 0 {
			e.returned = nil
		}
	case *js.IfStmt:
		e.branch(n.Cond, n.Body, n.Else)
	case *js.ForOfStmt:
		e.forOf(n)
	case *js.ForStmt, *js.ForInStmt, *js.WhileStmt, *js.DoWhileStmt:
		e.repeat(func() { e.children(n) })
	default:
		e.children(n)
	}
}

// children evaluates what a node is made of, for the calls in it.
func (e *evaluator) children(parent js.INode) { js.Walk(childVisitor{e, parent}, parent) }

type childVisitor struct {
	evaluator *evaluator
	parent    js.INode
}

func (v childVisitor) Enter(node js.INode) js.IVisitor {
	if node == v.parent {
		return v
	}
	v.evaluator.eval(node)
	return nil
}

func (childVisitor) Exit(js.INode) {}

func (e *evaluator) branch(condition js.INode, sides ...js.INode) {
	e.eval(condition)
	e.branches++
	for _, side := range sides {
		e.eval(side)
	}
	e.branches--
}

// repeat follows, once, what runs an unknown number of times.
func (e *evaluator) repeat(body func()) {
	e.branches++
	e.loops++
	body()
	e.loops--
	e.branches--
}

func (e *evaluator) forOf(loop *js.ForOfStmt) {
	run := func(item value) {
		if variable, isDeclared := loop.Init.(*js.VarDecl); isDeclared && len(variable.List) == 1 {
			e.bind(variable.List[0].Binding, item)
		}
		e.eval(loop.Body)
	}

	items, isKnown := e.eval(loop.Value).(list)
	if !isKnown {
		e.repeat(func() { run(nil) })
	}
	for _, item := range items {
		run(item)
	}
}

// declared returns the variable that a use of a name refers to.
func declared(variable *js.Var) *js.Var {
	for variable.Link != nil {
		variable = variable.Link
	}
	return variable
}

func (e *evaluator) bind(target js.IBinding, v value) {
	switch target := target.(type) {
	case *js.Var:
		e.variables[declared(target)] = v
	case *js.BindingArray:
		for i, element := range target.List {
			e.bind(element.Binding, member(v, float64(i)))
		}
	case *js.BindingObject:
		for _, item := range target.List {
			e.bind(item.Value.Binding, member(v, e.key(item.Key)))
		}
	}
}

// assign makes a variable unknown if the assignment may not run, or changes only a part of it.
func (e *evaluator) assign(target js.IExpr, v value) {
	switch target := target.(type) {
	case *js.Var:
		if e.branches > 0 {
			v = nil
		}
		e.bind(target, v)
	case *js.DotExpr:
		e.assign(target.X, nil)
	case *js.IndexExpr:
		e.assign(target.X, nil)
	}
}

func (e *evaluator) binary(n *js.BinaryExpr) value {
	left, right := e.eval(n.X), e.eval(n.Y)

	switch n.Op {
	case js.AddToken:
		return add(left, right)
	case js.EqToken:
		e.assign(n.X, right)
	case js.AddEqToken:
		e.assign(n.X, add(left, right))
	case js.OrToken, js.NullishToken:
		if _, isResult := left.(result); isResult { // as in r.output ?? ""
			return left
		}
	}
	return nil
}

func add(left, right value) value {
	a, isNumber := left.(float64)
	if b, isSum := right.(float64); isNumber && isSum {
		return a + b
	}
	return concatenate(left, right)
}

func member(of, key value) value {
	name, _ := key.(string)
	index, isIndex := key.(float64)

	switch of := of.(type) {
	case object:
		return of[name]
	case list:
		if isIndex && 0 <= index && index < float64(len(of)) {
			return of[int(index)]
		}
	case result:
		if name == "value" { // of Promise.allSettled
			return of
		}
		if of.field == "" && name != "" {
			return result{of.call, name}
		}
	}
	return nil
}

func (e *evaluator) template(n *js.TemplateExpr) value {
	isRaw := n.Tag != nil && nameOf(n.Tag) == "String.raw"

	// A part starts with ` or }, and ends with ${ or `.
	text := func(part []byte, end string) string {
		inside := strings.TrimSuffix(string(part[1:]), end)
		if isRaw {
			return inside
		}
		return unescape(inside)
	}

	var parts list
	for _, part := range n.List {
		parts = append(parts, text(part.Value, "${"), e.eval(part.Expr))
	}
	if n.Tag != nil && !isRaw {
		return nil
	}
	return concatenate(append(parts, text(n.Tail, "`"))...)
}

func (e *evaluator) list(n *js.ArrayExpr) value {
	items, isKnown := list{}, true
	for _, element := range n.List {
		item := e.eval(element.Value)
		if !element.Spread {
			items = append(items, item)
			continue
		}

		spread, ok := item.(list)
		items = append(items, spread...)
		isKnown = isKnown && ok
	}

	if !isKnown {
		return nil
	}
	return items
}

func (e *evaluator) object(n *js.ObjectExpr) value {
	fields := object{}
	for _, property := range n.List {
		v := e.eval(property.Value)
		spread, isObject := v.(object)
		name, _ := e.key(property.Name).(string)

		switch {
		case property.Spread && isObject:
			maps.Copy(fields, spread)
		case property.Spread:
			fields["output"] = member(v, "output") // all that is asked of a result, and otherwise unknown
		default:
			fields[name] = v
		}
	}
	return fields
}

func (e *evaluator) key(name *js.PropertyName) value {
	switch {
	case name == nil:
		return nil
	case name.IsComputed():
		return e.eval(name.Computed)
	case name.Literal.TokenType == js.StringToken:
		return literal(&name.Literal)
	default:
		return string(name.Literal.Data)
	}
}

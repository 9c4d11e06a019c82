package bisect

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"
)

// Most parts of a Go commit do not compile without each other. That mostly shows in the names of the changed files,
// which is far quicker to see than by a run. The check is rough, so what it finds in the commit or the parent as they
// are does not count.

// A looseEnd is a name that a file misses, leaves unused, or calls with the wrong number of arguments.
type looseEnd struct{ file, name, fault string }

// goNames are those of one version of one file.
type goNames struct {
	// declared has what other files can use, and "NAME/COUNT" for each function with its number of parameters.
	declared map[string]bool
	// used has the same for what the file does not declare locally.
	used map[string]bool
	// unused are imports and local variables.
	unused []string
}

// A nameCheck finds the loose ends that taking back some parts of a commit would leave.
type nameCheck struct {
	files []*changedFile
	// byContent spares parsing a file again, and harmless has the loose ends of the commit and of its parent.
	byContent map[string]goNames
	harmless  map[looseEnd]bool
}

func newNameCheck(parts []part) *nameCheck {
	c := &nameCheck{byContent: map[string]goNames{}, harmless: map[looseEnd]bool{}}
	for _, ofFile := range byFile(parts) {
		if path.Ext(ofFile[0].file.path()) == ".go" {
			c.files = append(c.files, ofFile[0].file)
		}
	}
	for _, end := range slices.Concat(c.looseEnds(nil), c.looseEnds(parts)) {
		c.harmless[end] = true
	}
	return c
}

func (c *nameCheck) looseEnds(parts []part) (ends []looseEnd) {
	names := make([]goNames, len(c.files))
	declared := map[string]bool{}
	for i, file := range c.files {
		ofFile := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.file != file })
		content := file.contentWithout(ofFile)
		if _, isKnown := c.byContent[content]; !isKnown {
			c.byContent[content] = goNamesIn(content)
		}
		names[i] = c.byContent[content]
		maps.Copy(declared, names[i].declared)
	}

	for i, file := range c.files {
		for used := range names[i].used {
			if name, count, _ := strings.Cut(used, "/"); !declared[used] && !declared[name+"/any"] {
				ends = append(ends, looseEnd{file.path(), name, "missing " + count})
			}
		}
		for _, name := range names[i].unused {
			ends = append(ends, looseEnd{file.path(), name, "unused"})
		}
	}
	return slices.DeleteFunc(ends, func(end looseEnd) bool { return c.harmless[end] })
}

// complete adds to some parts those among others that mention their loose ends, until there are none.
func (c *nameCheck) complete(parts, others []part) []part {
	for range 5 {
		ends := c.looseEnds(parts)
		for _, other := range others {
			mentions := func(end looseEnd) bool {
				mayMatter := end.fault != "unused" || end.file == other.file.path()
				return mayMatter && hasWord(other.changedCode(), end.name)
			}
			if !slices.Contains(parts, other) && slices.ContainsFunc(ends, mentions) {
				parts = append(slices.Clip(parts), other)
			}
		}
	}
	return parts
}

func goNamesIn(content string) goNames {
	names := goNames{declared: map[string]bool{}, used: map[string]bool{}}
	file, err := parser.ParseFile(token.NewFileSet(), "", content, parser.SkipObjectResolution)
	if err != nil {
		return names
	}

	for _, declaration := range file.Decls {
		names.add(declaration)
	}
	for _, spec := range file.Imports {
		name := path.Base(strings.Trim(spec.Path.Value, `"`))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if !names.used[name] {
			names.unused = append(names.unused, name)
		}
		delete(names.used, name)
	}
	return names
}

// add takes a declaration at the top of a file. A whole function counts as one scope.
func (n *goNames) add(declaration ast.Decl) {
	function, isFunction := declaration.(*ast.FuncDecl)
	// mentions counts the uses of each name, less the places that declare it.
	mentions := map[string]int{}
	isVariable := map[string]bool{} // of the local names; false for a parameter, which may be unused
	declare := func(name ast.Expr, variable bool) {
		if name, ok := name.(*ast.Ident); ok && isFunction {
			mentions[name.Name]--
			isVariable[name.Name] = variable
		} else if ok {
			n.declared[name.Name] = true
		}
	}

	ast.Inspect(declaration, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.Ident:
			mentions[node.Name]++
		case *ast.SelectorExpr:
			mentions[node.Sel.Name]--
			n.used[node.Sel.Name] = true
		case *ast.CallExpr:
			if name := calledName(node); name != "" {
				n.used[fmt.Sprint(name, "/", len(node.Args))] = true
			}
		case *ast.TypeSpec:
			declare(node.Name, false)
		case *ast.Field:
			for _, name := range node.Names {
				declare(name, false)
			}
		case *ast.ValueSpec:
			for _, name := range node.Names {
				declare(name, true)
			}
		case *ast.RangeStmt:
			declare(node.Key, true)
			declare(node.Value, true)
		case *ast.AssignStmt:
			for _, name := range node.Lhs {
				if node.Tok == token.DEFINE {
					declare(name, true)
				}
			}
		}
		return true
	})

	for name, count := range mentions {
		if variable, isLocal := isVariable[name]; !isLocal && count > 0 {
			n.used[name] = true
		} else if variable && count == 0 {
			n.unused = append(n.unused, name)
		}
	}
	if isFunction {
		n.declared[function.Name.Name] = true
		n.declared[function.Name.Name+"/"+parameterCount(function)] = true
	}
}

func calledName(call *ast.CallExpr) string {
	switch called := call.Fun.(type) {
	case *ast.Ident:
		return called.Name
	case *ast.SelectorExpr:
		return called.Sel.Name
	}
	return ""
}

func parameterCount(function *ast.FuncDecl) string {
	parameters := function.Type.Params
	for _, parameter := range parameters.List {
		if _, isVariadic := parameter.Type.(*ast.Ellipsis); isVariadic {
			return "any"
		}
	}
	return fmt.Sprint(parameters.NumFields())
}

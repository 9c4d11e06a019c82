package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A source is a file as it is at the end of the range.
type source struct {
	path string
	// directory is its own, and logicalPackage the one that it shares with its tests.
	directory, logicalPackage string
	isGo                      bool
	lines                     []line
	// numbers is the cache of numbersByText.
	numbers map[string][]int

	// whole owns the lines before the first definition, and all of a file that is not code.
	whole *unit
	units []*unit
}

type line struct {
	// text is trimmed.
	text string
	unit *unit
	// inComment is true of a line inside a comment of several lines.
	inComment bool
}

// A unit is a function, type, variable or test case.
type unit struct {
	definition
	// index is its place among all units.
	index  int
	source *source
	// first is the number of the line that defines it.
	first int
	// inTests is true of all test code, and isCase of a test that a runner reports.
	inTests, isCase bool
	// size counts the lines of code.
	size int
	// uses and words are sorted, and have each once: a name where it is least deep.
	uses             []use
	words, nameWords []string

	calls []call
	// owner is a method's type, and members are a type's methods or the units within a function.
	owner   *unit
	members []*unit
}

type use struct {
	identifier string
	// depth counts the branches that must be taken to get there.
	depth int
}

// A scope is an open block: a definition or a branch.
type scope struct {
	indent, depth int
	*unit
}

// An outliner finds a file's units by keywords and indentation, which serves most languages well enough.
type outliner struct {
	*source
	scopes []scope
	// comments and isMarkedCase wait for the next line of code.
	comments     []string
	isMarkedCase bool
	// commentEnd closes the comment of several lines that is open.
	commentEnd string
	// inGroup is true within Go's "var (" and "const (".
	inGroup bool
}

// outline splits a file into its units.
func outline(file, content string) *source {
	s := &source{path: file, directory: path.Dir(file), logicalPackage: packageOf(file), isGo: path.Ext(file) == ".go"}
	s.lines = make([]line, 0, strings.Count(content, "\n")+1)
	s.whole = &unit{definition: definition{name: stem(file), kind: fileKind}, source: s}
	s.whole.inTests = IsTest(file)
	s.units = []*unit{s.whole}

	o := outliner{source: s, scopes: []scope{{indent: -1, unit: s.whole}}}
	hasUnits := IsCode(file)
	for raw := range strings.SplitSeq(content, "\n") {
		text := strings.TrimSpace(raw)
		inComment := hasUnits && o.continuesComment(text)
		if inComment || isComment(text) {
			o.comments = append(o.comments, text)
		} else if hasUnits && hasCode(text) {
			o.readCode(text, len(raw)-len(strings.TrimLeft(raw, " \t")))
		}
		s.lines = append(s.lines, line{text, o.top().unit, inComment})
	}

	for _, u := range s.units {
		u.finish()
	}
	return s
}

func (o *outliner) top() scope { return o.scopes[len(o.scopes)-1] }

// continuesComment reports whether a line belongs to a block comment or a docstring.
func (o *outliner) continuesComment(text string) bool {
	if o.commentEnd != "" {
		if strings.Contains(text, o.commentEnd) {
			o.commentEnd = ""
		}
		return true
	}

	// A string's closing quotes stand alone too, but a docstring follows a colon.
	afterColon := len(o.lines) == 0 || strings.HasSuffix(o.lines[len(o.lines)-1].text, ":")
	if rest, ok := strings.CutPrefix(text, `"""`); ok && afterColon {
		if !strings.Contains(rest, `"""`) {
			o.commentEnd = `"""`
		}
		return true
	}

	opensBlock := strings.HasPrefix(text, "/* ") || strings.HasPrefix(text, "/**") || text == "/*"
	if opensBlock && !strings.Contains(text, "*/") {
		o.commentEnd = "*/"
	}
	return false
}

func (o *outliner) readCode(text string, indent int) {
	// A definition at the margin lasts until the next, since a long string may reach the margin too.
	for o.top().indent > 0 && indent <= o.top().indent && text[0] != ')' {
		o.scopes = o.scopes[:len(o.scopes)-1]
	}

	isAttribute := text[0] == '@' || text[0] == '[' || strings.HasPrefix(text, "#[")
	if isAttribute && caseMark().MatchString(text) {
		o.isMarkedCase = true
	}

	if defined, ok := o.definitionAt(text, indent); ok {
		o.open(defined, indent)
	} else if isBranch(text) && indent > 0 {
		o.scopes = append(o.scopes, scope{indent, o.top().depth + 1, o.top().unit})
	} else if isAttribute && strings.ContainsFunc(text[1:min(len(text), 3)], unicode.IsLetter) {
		return // it stands between a definition and its comment
	}

	o.top().addLine(text, o.top().depth, o.comments)
	o.comments = nil
}

func (o *outliner) definitionAt(text string, indent int) (definition, bool) {
	if o.isGo && indent == 0 {
		o.inGroup = text == "var (" || text == "const ("
	}

	// Go defines things only at the margin, and in groups.
	if o.isGo && indent > 0 {
		names := identifiersIn(text)
		if o.inGroup && indent == 1 && len(names) > 0 {
			return definition{name: strings.TrimSuffix(names[0], "(")}, true
		}
		return definition{}, false
	}
	return definitionIn(o.path, text, indent == 0)
}

// open starts a unit, which takes the lines that follow.
func (o *outliner) open(defined definition, indent int) {
	if indent == 0 {
		o.scopes = o.scopes[:1]
	}
	outer := o.top().unit
	u := &unit{definition: defined, source: o.source, first: len(o.lines) + 1}

	isNamedAsCase := o.whole.inTests && caseName().MatchString(u.name) && !outer.isCase
	isTestFunction := u.kind == functionKind && (isNamedAsCase || o.isMarkedCase)
	u.isCase = u.kind == titledKind || isTestFunction
	u.inTests = outer.inTests || u.isCase
	o.isMarkedCase = false

	isConstructor := u.name == outer.name
	if outer.kind == typeKind && u.kind == functionKind && !isConstructor {
		u.owner = outer
		u.receiver = outer.name
	}
	if outer != o.whole && !u.isCase {
		outer.members = append(outer.members, u)
	}

	o.units = append(o.units, u)
	o.scopes = append(o.scopes, scope{indent: indent, unit: u})
}

func (u *unit) addLine(text string, depth int, comments []string) {
	u.size++
	for _, identifier := range identifiersIn(text) {
		u.uses = append(u.uses, use{identifier, depth})
	}

	u.words = slices.AppendSeq(u.words, wordsIn(text))
	// What comes before a file's first line of code is its licence.
	if u.kind != fileKind || u.size > 1 {
		for _, comment := range comments {
			u.words = slices.AppendSeq(u.words, wordsIn(comment))
		}
	}
}

// finish sorts the lists and drops their repeats. Cloning them frees the room that those took.
func (u *unit) finish() {
	slices.SortFunc(u.uses, func(a, b use) int {
		return cmp.Or(cmp.Compare(a.identifier, b.identifier), a.depth-b.depth)
	})
	u.uses = slices.Clone(slices.CompactFunc(u.uses, func(a, b use) bool { return a.identifier == b.identifier }))

	u.nameWords = distinctWords(u.name)
	slices.Sort(u.words)
	u.words = slices.Clone(slices.Compact(u.words))
}

// at returns a line, or the nearest one that the file has.
func (s *source) at(number int) line {
	return s.lines[min(max(number, 1), len(s.lines))-1]
}

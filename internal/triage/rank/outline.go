package rank

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A source is a file as it is at the end of the range.
type source struct {
	path  string
	lines []line
	// whole owns the lines before the first definition, and all of a file that is not code.
	whole *unit
	units []*unit
}

type line struct {
	// text is trimmed.
	text string
	unit *unit
	// depth counts the branches that must be taken to get here.
	depth int
}

// A unit is a function, type, variable or test case.
type unit struct {
	// index is its place among all units.
	index  int
	source *source
	name   string
	// receiver names the type of a method.
	receiver string
	// inTests is true of all test code, and isCase of a test that a runner reports.
	inTests, isCase bool
	// size counts the lines that say something.
	size int
	// uses and words are sorted, and have each once: a name where it is least deep.
	uses  []use
	words []string

	calls   []call
	owner   *unit
	methods []*unit
}

type use struct {
	identifier string
	depth      int
}

// IsCode reports whether a file is in a language whose definitions are looked for.
func IsCode(file string) bool {
	extensions := ".go .py .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .rs .c .h .cc .cpp .hpp .java .kt .cs .swift .rb .php .sh "
	return path.Ext(file) != "" && strings.Contains(extensions, path.Ext(file)+" ")
}

var (
	testPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|/)(tests?|__tests__|spec|testdata)/|(^|/)(test_|conftest)[^/]*$|([._](test|spec)|Tests?)\.\w+$`)
	})
	// definition's groups are a Go method's receiver, the keyword and the name.
	definition = sync.OnceValue(func() *regexp.Regexp {
		const modifiers = `(?:(?:export|default|pub(?:\(\w+\))?|async|unsafe|static|public|private|protected|final|abstract) )*`
		return regexp.MustCompile(`^` + modifiers + `(?:func \((?:\w+ )?\*?(\w+)[^)]*\)|(func|def|fn|fun|function\*?|class|type|struct|enum|trait|interface|impl(?:<.*?>)?(?: \S+ for)?)) +(\w+)`)
	})
	variable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:export |pub )?(?:const|let|var|static) +(\w+)|(?:\w+\.)*(\w+) *(?::[^=]+)?= )`)
	})
	// braced is a function of C, Java or a JavaScript class, which no keyword announces.
	braced = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[\w<>\[\],:*&]+ +)*[*&]?(?:\w+::)?(\w+)\([^()"'=]*\)[\w\s:<>\[\],|.]*\{$`)
	})
	titledCase = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^(?:test|it)(?:\\.\\w+)?\\( *[\"'`](.+?)[\"'`],")
	})
	caseName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[tT]est|Example|Fuzz)`) })
)

// outline finds a file's units by keywords and indentation, which serves most languages well enough.
func outline(file, content string) *source {
	s := &source{path: file, lines: make([]line, 0, strings.Count(content, "\n")+1)}
	s.whole = s.newUnit(stem(file))
	// A scope is an open block: a definition, a branch or a loop.
	type scope struct {
		indent, depth int
		*unit
	}
	scopes := []scope{{-1, 0, s.whole}}
	isCode, isGo := IsCode(file), path.Ext(file) == ".go"
	var previous string
	var comments []string
	var inGroup bool
	for raw := range strings.SplitSeq(content, "\n") {
		text := strings.TrimSpace(raw)
		if isGo && text == strings.TrimSuffix(raw, "\r") && text != "" && !isComment(text) {
			inGroup = text == "var (" || text == "const ("
		}
		top := scopes[len(scopes)-1]
		if isComment(text) {
			comments = append(comments, text)
		} else if isCode && saysSomething(text) {
			// A definition at the margin lasts until the next, since a long string may reach the margin too.
			indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
			for top.indent > 0 && indent <= top.indent && text[0] != ')' {
				scopes = scopes[:len(scopes)-1]
				top = scopes[len(scopes)-1]
			}
			var defined *unit
			if inGroup && indent == 1 {
				defined = s.newUnit(append(identifiersIn(text), "")[0])
			} else if indent == 0 || !isGo {
				defined = s.define(text, previous, indent == 0)
			}
			if defined != nil {
				if indent == 0 {
					scopes = scopes[:1]
				} else if top.receiver == top.name {
					defined.receiver = top.name
				}
				top = scope{indent, 0, defined}
				scopes = append(scopes, top)
			} else if isBranch(text) && indent > 0 {
				scopes = append(scopes, scope{indent, top.depth + 1, top.unit})
			}
			top.addLine(text, top.depth, comments)
			previous, comments = text, nil
		}
		s.lines = append(s.lines, line{text, top.unit, top.depth})
	}
	for _, u := range s.units {
		u.dropRepeats()
	}
	return s
}

func isBranch(text string) bool {
	keyword, _, _ := strings.Cut(strings.TrimPrefix(text, "} "), " ")
	return slices.Contains([]string{"if", "else", "elif", "case", "default", "catch", "except"}, strings.TrimSuffix(keyword, ":"))
}

func (s *source) newUnit(name string) *unit {
	u := &unit{source: s, name: name}
	if u.inTests = s.whole != nil && s.whole.inTests; s.whole == nil {
		u.inTests = testPath().MatchString(s.path)
	}
	s.units = append(s.units, u)
	return u
}

// define returns the unit that a line starts, or nil. A type is its own receiver.
func (s *source) define(text, previous string, atMargin bool) *unit {
	var u *unit
	if match := definition().FindStringSubmatch(text); match != nil {
		u = s.newUnit(match[3])
		if u.receiver = match[1]; match[2] != "" && !strings.HasPrefix(match[2], "f") && match[2] != "def" {
			u.receiver = u.name
		}
	} else if match := titledCase().FindStringSubmatch(text); match != nil {
		u = s.newUnit(match[1])
		u.isCase = true
	} else if name := bracedName(text); name != "" {
		u = s.newUnit(name)
	} else if !atMargin {
		return nil
	} else if match := variable().FindStringSubmatch(text); match != nil {
		return s.newUnit(match[1] + match[2])
	} else {
		return nil
	}
	u.isCase = u.isCase || u.inTests && u.receiver != u.name && caseName().MatchString(u.name) || strings.HasSuffix(previous, "test]") || previous == "@Test"
	u.inTests = u.inTests || u.isCase
	return u
}

func bracedName(text string) string {
	if !strings.HasSuffix(text, "{") {
		return ""
	}
	match := braced().FindStringSubmatch(text)
	if match == nil || slices.Contains([]string{"if", "for", "while", "switch", "catch"}, match[1]) {
		return ""
	}
	return match[1]
}

func (u *unit) addLine(text string, depth int, comments []string) {
	u.size++
	for _, identifier := range identifiersIn(text) {
		u.uses = append(u.uses, use{identifier, depth})
	}
	u.words = slices.AppendSeq(u.words, wordsIn(strings.Join(append(comments, text), " ")))
}

func (u *unit) dropRepeats() {
	slices.SortFunc(u.uses, func(a, b use) int { return cmp.Or(cmp.Compare(a.identifier, b.identifier), a.depth-b.depth) })
	u.uses = slices.Clone(slices.CompactFunc(u.uses, func(a, b use) bool { return a.identifier == b.identifier }))
	slices.Sort(u.words)
	u.words = slices.Clone(slices.Compact(u.words))
}

// at returns a line, or the nearest one that the file has.
func (s *source) at(number int) line {
	return s.lines[min(max(number, 1), len(s.lines))-1]
}

func isComment(text string) bool {
	return slices.ContainsFunc([]string{"//", "/*", "* ", "# "}, func(start string) bool { return strings.HasPrefix(text, start) })
}

// saysSomething is false of a trimmed line that is a comment or only punctuation.
func saysSomething(text string) bool {
	return !isComment(text) && strings.Trim(text, "(){}[],;*/# ") != ""
}

// stem returns a file's name without what marks its language, or marks it as a test.
func stem(file string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(name, "test_"), "_test"), "Test")
}

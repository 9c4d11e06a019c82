package rank

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A source is a file as it is at the end of the range.
type source struct {
	path  string
	lines []string
	// owners has the unit of each line.
	owners []*unit
	// whole owns the lines before the first definition, and all of a file that is not code.
	whole *unit
	units []*unit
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
	size        int
	identifiers []string
	words       map[string]bool

	calls   []call
	owner   *unit
	methods []*unit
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
	s := &source{path: file, lines: strings.Split(content, "\n")}
	s.whole = s.newUnit(stem(file))
	type scope struct {
		indent int
		*unit
	}
	scopes := []scope{{-1, s.whole}}
	isCode, isGo := IsCode(file), path.Ext(file) == ".go"
	var previous string
	var inGroup bool
	for i, line := range s.lines {
		text := strings.TrimSpace(line)
		s.lines[i] = text
		if indent := len(line) - len(strings.TrimLeft(line, " \t")); isCode && saysSomething(text) {
			// A definition at the margin lasts until the next, since a long string may reach the margin too.
			for top := scopes[len(scopes)-1]; top.indent > 0 && indent <= top.indent && text[0] != ')'; top = scopes[len(scopes)-1] {
				scopes = scopes[:len(scopes)-1]
			}
			var defined *unit
			if inGroup = isGo && (text == "var (" || text == "const (" || inGroup && indent > 0); inGroup && indent == 1 {
				defined = s.newUnit(append(identifiersIn(text), "")[0])
			} else if indent == 0 || !isGo {
				defined = s.define(text, previous, indent == 0)
			}
			if defined != nil {
				if indent == 0 {
					scopes = scopes[:1]
				} else if outer := scopes[len(scopes)-1].unit; outer.receiver == outer.name {
					defined.receiver = outer.name
				}
				scopes = append(scopes, scope{indent, defined})
			}
			previous = text
		}
		owner := scopes[len(scopes)-1].unit
		s.owners = append(s.owners, owner)
		owner.addLine(text)
	}
	for _, u := range s.units {
		slices.Sort(u.identifiers)
		u.identifiers = slices.Compact(u.identifiers)
	}
	return s
}

func (s *source) newUnit(name string) *unit {
	u := &unit{source: s, name: name, words: map[string]bool{}}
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
	} else if match := variable().FindStringSubmatch(text); atMargin && match != nil {
		return s.newUnit(match[1] + match[2])
	} else if !strings.HasSuffix(text, "{") {
		return nil
	} else if match := braced().FindStringSubmatch(text); match != nil && !slices.Contains([]string{"if", "for", "while", "switch", "catch"}, match[1]) {
		u = s.newUnit(match[1])
	} else {
		return nil
	}
	u.isCase = u.isCase || u.inTests && u.receiver != u.name && caseName().MatchString(u.name) || strings.HasSuffix(previous, "test]") || previous == "@Test"
	u.inTests = u.inTests || u.isCase
	return u
}

func (u *unit) addLine(text string) {
	if !saysSomething(text) {
		return
	}
	u.size++
	u.identifiers = append(u.identifiers, identifiersIn(text)...)
	for word := range wordsIn(text) {
		u.words[word] = true
	}
}

// unitAt returns the unit of a line, or of the nearest one that the file has.
func (s *source) unitAt(line int) *unit {
	return s.owners[min(max(line, 1), len(s.owners))-1]
}

// saysSomething is false of a trimmed line that is a comment or only punctuation.
func saysSomething(text string) bool {
	for _, comment := range []string{"//", "/*", "* ", "# "} {
		if strings.HasPrefix(text, comment) {
			return false
		}
	}
	return strings.Trim(text, "(){}[],;*/# ") != ""
}

// stem returns a file's name without what marks its language, or marks it as a test.
func stem(file string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(name, "test_"), "_test"), "Test")
}

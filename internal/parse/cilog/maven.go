package cilog

import (
	"cmp"
	"path"
	"strings"

	"provenance/internal/base/lazy"
)

const (
	mavenFailures part = "Surefire's failed tests"
	mavenFlakes   part = "Surefire's flaky tests"
)

func mavenMarks() []mark {
	const level = `(?:\[(?:ERROR|WARNING|WARN|INFO)\] +)?`
	const entry = `(?:Run \d+: )?(?:([\w$]+)>)?([\w.$]+\.[\w$]+):(\d+)\S* ?(.*)`
	const oldEntry = `([^\s(]+\((?:\w+\.)+[\w$]+\))(?:: (.*))?$`

	// summary is the mark of a line that starts with Maven's level, or in older releases with one of the prefixes.
	summary := func(rest string, act action, prefixes ...string) mark {
		starts := append([]string{"[ERROR]", "[WARN", "[INFO]"}, prefixes...)
		return mark{starts: starts, pattern: lazy.Regexp(`^` + level + rest), act: act}
	}

	return []mark{
		summary(`Tests run: .*<<< \w+!(?: -+ in (\S+))?`, javaClassNamed, "Tests run: "),
		summary(`Tests run: `, partEnds, "Tests run: "),
		summary(`Running ([\w.$]+)$`, javaClassNamed, "Running "),
		summary(`(?:Failures|Errors|Failed tests|Tests in error):$`, partStarts(mavenFailures),
			"Failed tests:", "Tests in error:"),
		prefixed(` +`+oldEntry, mavenListedByMethod, "Failed tests:"),
		summary(`(?:Flakes|Flaked tests):$`, partStarts(mavenFlakes), "Flaked tests:"),
		summary(`BUILD SUCCESS$`, toolPassed),
		summary(`BUILD FAILURE$`, toolFailed),
		prefixed(`(?: |$)`, sectionEnds, "[INFO]", "Results :"),

		containing("<<< ", level+`(.+?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$`, javaTestFailed),
		containing("", level+entry, mavenListed).in(mavenFailures),
		containing("", level+oldEntry, mavenListedByMethod).in(mavenFailures),
		containing("", level+`((?:[\w$]+\.)+[\w$]+(?:[({\[].*)?|\w+\(\S+\.\S+\))$`, mavenFlaky).in(mavenFlakes),
	}
}

func javaClassNamed(r *plainReader, groups []string) bool {
	r.class = cmp.Or(groups[1], r.class)
	return sectionEnds(r, groups)
}

var (
	// methodFirst is JUnit 4's method(com.shop.Class), and classFirst is com.shop.Class.method(Parameters).
	methodFirst = lazy.Regexp(`^([^(.]+(?:\[.*\])?)\(((?:\w+\.)+[\w$]+)\)$`)
	classFirst  = lazy.Regexp(`^((?:\w+\.)*[A-Z][\w$]*)\.([^.].*)$`)
)

// javaTest returns a test's name as CartTest.total, whichever way it is written, and its class in full.
func javaTest(written, runningClass string) (name, class string) {
	method := written
	class = runningClass
	if match := methodFirst().FindStringSubmatch(written); match != nil {
		method = match[1]
		class = match[2]
	} else if match := classFirst().FindStringSubmatch(written); match != nil {
		method = match[2]
		class = match[1]
	}

	simple := class[strings.LastIndex(class, ".")+1:]
	if simple == "" || written == class {
		return cmp.Or(simple, method), class
	}
	return simple + "." + method, class
}

func javaTestFailed(r *plainReader, groups []string) bool {
	name, class := javaTest(groups[1], r.class)
	r.fail(name).class = class
	return true
}

// mavenListed is "Class.method:LINE MESSAGE", after "Subclass>" if the test is inherited.
func mavenListed(r *plainReader, groups []string) bool {
	name, class := javaTest(groups[2], "")
	if subclass := groups[1]; subclass != "" {
		name = subclass + path.Ext(name)
	}

	s := r.list(name)
	s.class = class
	s.declared = strings.ReplaceAll(class, ".", "/") + ".java:" + groups[3]
	s.add(groups[4])
	return true
}

// mavenListedByMethod is an older Surefire's "method(Class): MESSAGE". The first may share the heading's line.
func mavenListedByMethod(r *plainReader, groups []string) bool {
	r.part = mavenFailures
	name, class := javaTest(groups[1], "")

	s := r.list(name)
	s.class = class
	s.add(groups[2])
	return true
}

func mavenFlaky(r *plainReader, groups []string) bool {
	written := groups[1]
	// With JUnit 4, the class stands both before and after the method.
	if start, class, ok := strings.Cut(written, "("); ok {
		if method, twice := strings.CutPrefix(start, strings.TrimSuffix(class, ")")+"."); twice {
			written = method + "(" + class
		}
	}

	name, _ := javaTest(written, "")
	r.found.declareFlaky(r.id(name))
	return true
}

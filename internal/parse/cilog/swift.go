package cilog

import "strings"

const xcodeSummary part = "xcodebuild's failed tests"

func swiftMarks() []mark {
	// XCTest writes -[Module.Class method] on Apple's systems, and Class.method elsewhere.
	const test = `(-\[\S+ \S+\]|\w+\.\w+(?:\(\))?)`
	return []mark{
		containing(": error: ", `(.+:\d+): error: `+test+` : (.*)`, xcTestAssertion),
		prefixed(`'`+test+`' (passed|failed) `, xcTestEnded, "Test Case ", "Test case "),
		prefixed(``, sectionEnds, "Test Case '", "Test Suite '"),
		prefixed(`\d+ tests?, with (?:\d+ tests? skipped and )?0 failures`, toolPassed, "Executed "),
		prefixed(`$`, partStarts(xcodeSummary), "Failing tests:"),
		containing("", test+`$`, xcTestListed).in(xcodeSummary),
		prefixed(``, toolFailed, "** TEST FAILED **", "** BUILD FAILED **"),

		// Swift Testing starts with a symbol that depends on the terminal.
		containing(" recorded an issue ",
			`\S+ +Test (.+?) recorded an issue (?:with .* )?at (.+?:\d+):\d+: ?(.*)`, swiftIssue),
		// xcpretty and xcbeautify
		prefixed(`(test\w+), (.*)`, xcprettyFailed, "✗ ", "✖ "),
		prefixed(`(\w+), (.*)`, xcprettyRepeated, "test"),
	}
}

// xcTestName returns Class.method.
func xcTestName(written string) string {
	name := strings.TrimSuffix(written, "()")
	if class, method, ok := strings.Cut(strings.Trim(name, "-[]"), " "); ok {
		return class[strings.LastIndex(class, ".")+1:] + "." + method
	}
	return name
}

func xcTestAssertion(r *plainReader, groups []string) bool {
	s := r.fail(xcTestName(groups[2]))
	s.declared = groups[1]
	s.add(groups[3])
	return sectionEnds(r, groups)
}

func xcTestEnded(r *plainReader, groups []string) bool {
	if groups[2] == "passed" {
		return testPassed(r, []string{groups[0], xcTestName(groups[1])})
	}
	r.list(xcTestName(groups[1]))
	return true
}

// xcTestListed is often a test that xcpretty has already given, without its class.
func xcTestListed(r *plainReader, groups []string) bool {
	name := xcTestName(groups[1])
	_, method, _ := strings.Cut(name, ".")
	if len(r.found.byName[method]) == 0 && len(r.found.byName[name]) == 0 {
		r.list(name)
	}
	return true
}

func swiftIssue(r *plainReader, groups []string) bool {
	s := r.fail(strings.Trim(groups[1], `"`))
	s.declared = groups[2]
	s.add(groups[3])
	return sectionEnds(r, groups)
}

func xcprettyFailed(r *plainReader, groups []string) bool {
	r.fail(groups[1]).add(groups[2])
	return sectionEnds(r, groups)
}

// xcprettyRepeated is the same failure in the summary, where its place follows.
func xcprettyRepeated(r *plainReader, groups []string) bool {
	name := "test" + groups[1]
	if !r.indented || !strings.Contains(r.heading, "Test") {
		return false
	}

	s := r.fail(name)
	s.add(groups[2])
	r.continued = func(text string) bool {
		s.declared = text
		return false
	}
	return sectionEnds(r, groups)
}

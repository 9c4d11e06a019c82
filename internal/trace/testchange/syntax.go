package testchange

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"provenance/internal/base/lazy"
)

var (
	testFile = lazy.Regexp(`(^|[/._-])([tT]ests?|specs?)[/._-]`, `[a-z](Tests?|Spec|IT)\.\w+$`)

	// namedTest has the test's name in the one group that matches.
	namedTest = startsWith(
		`func (?:\([^)]*\) )?((?:Test|Fuzz)(?:[^a-z(]\w*)?)\(`,
		`(?:async )?def (test\w*)`,
		`(?:public )?function (test\w*)\(`,
		`(?:(?:void|await|return) )?(?:t\.|Deno\.)?[xf]?(?:it|test|specify)(?:\.\w+)*[( ]\s*(?:"([^"]+)"|'([^']+)'|`+"`([^`]+)`)",
	)
	// swiftTest would be a helper in Go.
	swiftTest = lazy.Regexp(`^func (test\w*)\(`)

	// After a testMark, the next function is a test.
	testMark = startsWith(`#\[(\w+::)?test\b`, `@(Parameterized)?Test\b`, `\[(Fact|Theory|Test|TestMethod)\b`)
	function = lazy.Regexp(`^[^@#\[/(]*?(\w+)\s*\(`)

	// skip is a line that switches a test off.
	skip = startsWith(
		`(\w+|\w+\.T\(\))\.Skip(f|Now)?\(`,
		`@(pytest\.mark\.(skip|xfail)|unittest\.skip|Disabled|Ignore|tag :skip)\b`,
		`(pytest\.skip|self\.skipTest|\$this->markTestSkipped|throw XCTSkip)\(`,
		`(void |await )?(it|test|describe|context)\.(skip|fixme)\b`,
		`x(it|test|describe|context)[( ]`,
		`skip($| ["'])`,
		`#\[ignore\b`,
		`\[(Ignore\b|(Fact|Theory)\(Skip\b)`,
	)
)

// startsWith has one anchor for all alternatives. With one each, Go would try them all along the line.
func startsWith(alternatives ...string) func() *regexp.Regexp {
	return lazy.Regexp("^(?:" + strings.Join(alternatives, "|") + ")")
}

// mayHaveTests is true of every Rust file, since Rust keeps tests beside the code.
func mayHaveTests(file string) bool {
	switch path.Ext(file) {
	case ".rs":
		return true
	case ".go":
		return strings.HasSuffix(file, "_test.go")
	case ".md", ".txt", ".rst":
		return false
	default:
		return testFile().MatchString(file)
	}
}

// declared returns the names of the tests that some lines of a file declare.
func declared(file string, lines []string) []string {
	named := namedTest()
	if path.Ext(file) == ".swift" {
		named = swiftTest()
	}

	var names []string
	isMarked := false
	for _, line := range lines {
		match := named.FindStringSubmatch(line)
		if match == nil && isMarked {
			match = function().FindStringSubmatch(line)
		}

		if match == nil {
			isMarked = isMarked || testMark().MatchString(line)
			continue
		}
		if name := cmp.Or(match[1:]...); name != "TestMain" {
			names = append(names, name)
		}
		isMarked = false
	}
	return names
}

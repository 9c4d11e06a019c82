package rank

import (
	"path"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

func hasExtension(file, extensions string) bool {
	extension := path.Ext(file)
	return extension != "" && strings.Contains(extensions+" ", extension+" ")
}

// IsCode reports whether a file is in a language whose definitions are looked for.
func IsCode(file string) bool {
	return isTyped(file) ||
		hasExtension(file, ".go .py .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .rs .kt .scala .swift") ||
		hasExtension(file, ".rb .php .ex .exs .sh")
}

// isTyped is true of the languages in which a function starts with its type, and no keyword.
func isTyped(file string) bool {
	return hasExtension(file, ".java .cs .c .h .cc .cpp .hpp .m .groovy .dart")
}

var (
	testPath = lazy.Regexp(`(^|/)(tests?|Tests|\w+\.Tests?|__tests__|spec|testdata|e2e)/|(^|/)(test_|conftest)[^/]*$|` +
		`([._](test|spec)|Tests?)\.\w+$`)
	vendored  = lazy.Regexp(`(^|/)(vendor|node_modules|third_party|_?examples?|dist)/`)
	prosePath = lazy.Regexp(`(?i)\.(md|rst|adoc|apt)$|` +
		`(^|/)(docs?|xdocs|javadoc|site|changes|release-notes|\.github)/|` +
		`(^|/)(readme|change|release|news|notice|licen[sc]e|copying|authors|credits|contributors|\.git)[^/]*$`)
)

// IsTest reports whether a file holds tests or their data, by its path.
func IsTest(file string) bool { return testPath().MatchString(file) }

// IsDocumentation is true of documentation, and of other files that no test runs.
func IsDocumentation(file string) bool { return !IsCode(file) && prosePath().MatchString(file) }

// stem returns a file's name without what marks its language, or marks it as a test.
func stem(file string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	for _, suffix := range []string{"_test", "_spec", "Test", "Tests", "TestCase", "Spec"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return strings.TrimPrefix(strings.TrimPrefix(name, "test_"), "Test")
}

// packageOf returns a file's directory without the parts that keep tests apart from their code,
// so that src/test/java/shop and src/main/java/shop are the same.
func packageOf(file string) string {
	parts := slices.DeleteFunc(strings.Split(path.Dir(file), "/"), func(part string) bool {
		return slices.Contains([]string{"src", "lib", "main", "java", "test", "tests", "spec", "__tests__", "."}, part)
	})
	return strings.Join(parts, "/")
}

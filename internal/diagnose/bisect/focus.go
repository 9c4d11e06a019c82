package bisect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

// maxFocusedTests keeps a command short. With more failures than that, little would be saved.
const maxFocusedTests = 30

var identifier = lazy.Regexp(`^\w+$`)

// runnerOf names the test runner that a command starts directly, or returns "".
func runnerOf(command []string) string {
	program := strings.TrimSuffix(path.Base(command[0]), ".exe")
	has := func(words ...string) bool {
		return len(command) > len(words) && slices.Equal(command[1:1+len(words)], words)
	}

	switch module := slices.Index(command, "-m") + 1; {
	case slices.Contains(command, "--") || slices.Contains(command, "-args"):
		return "" // what is added would not reach the runner
	case program == "go" && has("test"):
		return "go"
	case program == "pytest", (program == "uv" || program == "poetry") && has("run", "pytest"):
		return "pytest"
	case program == "node" && slices.Contains(command, "--test"):
		return "node"
	case strings.HasPrefix(program, "python") && 0 < module && module < len(command):
		if name := command[module]; name == "pytest" || name == "unittest" {
			return name
		}
	}
	return ""
}

// focusOn returns the command that runs only some tests and names each that passes, or nil if none is known.
// prefix is the directory in which it runs. A name comes from the output, so it only ever stands, quoted or
// checked, inside the value of an option.
func focusOn(targets []target, command []string, prefix string) []string {
	runner := runnerOf(command)

	var names []string
	for _, t := range targets {
		name := nameInSource(t.Test)
		if !t.isNamedTest() || (runner != "node" && !identifier().MatchString(name)) {
			return nil
		}
		names = append(names, regexp.QuoteMeta(name))
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > maxFocusedTests {
		return nil
	}

	switch runner {
	case "go":
		return append(withPackagesOf(targets, command, prefix), "-v", "-run=^("+strings.Join(names, "|")+")$")
	case "pytest":
		return slices.Concat(command, []string{"-rfEp", "-k", strings.Join(names, " or ")})
	case "unittest":
		focused := append(slices.Clone(command), "-v")
		for _, name := range names {
			focused = append(focused, "-k", name)
		}
		return focused
	case "node":
		pattern := "--test-name-pattern=(" + strings.Join(names, "|") + ")$"
		return slices.Insert(slices.Clone(command), slices.Index(command, "--test")+1, pattern)
	}
	return nil
}

// withPackagesOf puts the tests' own packages in the place of ./..., so that no others are built.
func withPackagesOf(targets []target, command []string, prefix string) []string {
	command = slices.Clone(command)
	at := slices.Index(command, "./...")
	if at < 0 || command[at-1] == "-coverpkg" {
		return command
	}

	var packages []string
	for _, t := range targets {
		files := t.testFiles()
		if len(files) == 0 || !strings.HasPrefix(files[len(files)-1], prefix) {
			return command
		}
		packages = append(packages, "./"+path.Dir(files[len(files)-1][len(prefix):]))
	}
	return slices.Replace(command, at, at+1, slices.Compact(slices.Sorted(slices.Values(packages)))...)
}

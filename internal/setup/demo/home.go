package demo

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"provenance/internal/base/hint"
)

// Home is the absolute path of the directory that holds all of a demo, and that stands in for the user's home.
type Home string

// NewHome makes dir, which must be empty if it exists. With no dir, it makes a temporary one.
func NewHome(dir string) (home Home, err error) {
	if dir == "" {
		dir, err = os.MkdirTemp("", "provenance-demo-")
	} else {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", hint.Wrap(err, "choose another place with --dir")
	}

	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	if len(entries) > 0 {
		err := fmt.Errorf("%s is not empty", dir)
		return "", hint.Wrap(err, "give --dir a new directory, or leave it out for a temporary one")
	}

	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	// Git reports paths without links, and the transcripts must agree with it.
	dir, err = filepath.EvalSymlinks(dir)
	return Home(dir), err
}

// Repository returns the path of the work tree.
func (h Home) Repository() string { return h.path("shop") }

// Log returns the path of the output of the CI job that failed.
func (h Home) Log() string { return h.path("shop", "ci.log") }

func (h Home) path(elements ...string) string {
	return filepath.Join(string(h), filepath.Join(elements...))
}

// inherited is all that a demo takes from the user's environment. The rest could name the user's
// own repository, stores or agent session.
const inherited = "TERM COLORTERM COLUMNS NO_COLOR PAGER LESS LANG LC_ALL TZ TMPDIR TEMP SYSTEMROOT PATHEXT GOCACHE"

// replaceEnvironment gives the demo's environment to this process, and so to all that it starts.
func (h Home) replaceEnvironment() error {
	variables := map[string]string{
		"HOME":                string(h),
		"USERPROFILE":         string(h),
		"LOCALAPPDATA":        h.path(".cache"),
		"GIT_CONFIG_NOSYSTEM": "1",
		"PATH":                h.path("bin") + string(filepath.ListSeparator) + os.Getenv("PATH"),
	}
	for name := range strings.FieldsSeq(inherited) {
		if value, set := os.LookupEnv(name); set {
			variables[name] = value
		}
	}

	os.Clearenv()
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// Command returns the path of the demo's own copy of this program, which outlasts a `go run`.
func (h Home) Command() string {
	if runtime.GOOS == "windows" {
		return h.path("bin", "provenance.exe")
	}
	return h.path("bin", "provenance")
}

func (h Home) copyCommand() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return writeFile(h.Command(), binary, 0o700)
}

// EnterScript returns the path of a script that runs a command, or else a shell, in the demo's
// repository and environment.
func (h Home) EnterScript() string { return h.path("enter") }

const enterScript = `#!/bin/sh
# Runs a command, or else a shell, inside the demo.
[ $# -gt 0 ] || set -- "$(command -v bash || echo sh)"
cd %s && exec env -i %s "$@"
`

func (h Home) writeEnterScript() error {
	var words []string
	for _, word := range append([]string{h.Repository()}, os.Environ()...) {
		quoted, err := syntax.Quote(word, syntax.LangPOSIX)
		if err != nil {
			return fmt.Errorf("quote %q: %w", word, err)
		}
		words = append(words, quoted)
	}

	repository := words[0]
	variables := strings.Join(words[1:], " ")
	return writeFile(h.EnterScript(), fmt.Appendf(nil, enterScript, repository, variables), 0o700)
}

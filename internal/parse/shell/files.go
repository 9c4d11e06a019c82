package shell

import (
	"path"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

// Resolve returns a file's name as seen from directory. Either may come from another system than this one.
func Resolve(directory, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	hasDrive := len(name) > 2 && name[1] == ':' && name[2] == '/'
	startsElsewhere := strings.HasPrefix(name, "$") || strings.HasPrefix(name, "~/")
	if path.IsAbs(name) || hasDrive || startsElsewhere {
		return path.Clean(name)
	}
	return path.Join(strings.ReplaceAll(directory, `\`, "/"), name)
}

// EditsInPlace reports whether a command of sed's or perl's has the option that makes it change its files.
func (c Command) EditsInPlace() bool {
	return slices.ContainsFunc(c.Args[1:], func(arg string) bool {
		letters, _, hasI := strings.Cut(arg, "i")
		isBundle := hasI && strings.HasPrefix(letters, "-") && strings.Trim(letters[1:], "Ernp0lw") == ""
		return isBundle || strings.HasPrefix(arg, "--in-place")
	})
}

var fileWrite = lazy.Regexp(`write_text\(|write_bytes\(|writeFile|(?:File|Bun)\.write\(|open\([^)]*['"][wa]b?['"]`)

// WritesFile reports whether a program in another language has a call that writes a file.
func WritesFile(source string) bool { return fileWrite().MatchString(source) }
